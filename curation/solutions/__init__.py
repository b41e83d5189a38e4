"""What can be told of a written solution, an author's or a model's: its false steps and its end.

links      text -> the links of its chains, such as "2 + 3 = 5"
terms      a link's side -> a formula, unless it has two readings
values     exact comparisons, with room for rounded decimals
stance     whether the text asserts a link, or only tests it
domain     the problem -> exact points that meet its hypotheses
steps      all of these together -> the false steps

May import `verification` and the layers below it.
"""
