"""Written solutions, an author's, a model's or our own: their steps, their text and their end.

The step checker, from text to statuses:
links, prose         formulas -> the links of their chains; the words around them
cues, discourse      sentences -> what each supposes and claims; `stance` is that for arithmetic
terms, conditions    a link's sides, and a supposed formula -> formulas
supposing, context   what is in force at each place; `setting` solves that for few unknowns
walk                 each link in its context: refuted by `arithmetic`, or at one of the `points`
proving, inferences  the others -> proved, or left unchecked
inverting            a substitution -> its new letters in the old ones
steps, lapses        the door to all this; toy cases and rounding

An author's solution, on its way to an item:
references, cleaning, language, endings    its text, and what the text lacks
authored   those together; checking adds the steps, in workers; flaws words the curator's notes

writing    a certificate -> a proof that a person can follow

May import `verification` and the layers below it.
"""
