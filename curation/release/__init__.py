"""The release's rows, files and card, the build's report, their recheck, and publishing on the Hub.

May import `review` and the layers below it.
"""
