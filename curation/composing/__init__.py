"""New problems: written by constructions, and kept only if the verifier certifies their text.

constructions   a random stream -> a proposal: a problem with the solution that made it
spelling        numbers and terms as a contest prints them
looks           how much a proposal looks like a contest problem
varying         a curator's problem -> proposals like it
screening       a proposal's text -> its verdicts, or why it is thrown away
compose         all of these, in workers, until there are enough
seeds           the workspace's secret seed

May import `items` and the layers below it.
"""
