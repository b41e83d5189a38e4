"""New problems: written by constructions, and kept only if the verifier certifies their text.

constructions   a random stream -> a draft: a problem with the solution that made it
spelling        numbers and terms as a contest prints them
looks           how much a draft looks like a contest problem
varying         a curator's problem -> drafts like it
screening       a draft's text -> its verdicts, or why it is thrown away
compose         all of these, in workers, until there are enough
seeds           the workspace's secret seed

May import `items` and the layers below it.
"""
