"""Review by people: the queue of cases, the screen, and the Label Studio that shows it.

May import `html` and the layers below it.
"""
