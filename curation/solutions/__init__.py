"""What can be told of a written solution, an author's or a model's: its false steps and its end.

links      text -> the links of its chains, such as "2 + 3 = 5"
terms      a link's side -> a formula, unless it has two readings
values     exact comparisons, with room for rounded decimals
stance     whether the text asserts a link, or only tests it
domain     the problem -> exact points that meet its hypotheses
steps      all of these together -> the false steps

An author's solution, on its way to an item:
references, cleaning, language, endings    its text, and what the text lacks
authored   those together; checking adds the steps, in workers; flaws words the curator's notes

May import `verification` and the layers below it.
"""
