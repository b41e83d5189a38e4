"""Tags for a problem: the theorems that its solutions use, and its structure.

catalogue, theorems/     the theorems and their names
words, mentions, stance  text -> the theorems that it names and really uses
steps, terms, patterns/  text -> displayed steps -> the theorems that they are instances of
substitutions            text -> the methods that its new letters give away
tagger, people           both kinds of evidence together, and the tags of people, which win
structure                statement and verdict -> shape, symmetry and equality case

May import `items` and the layers below it.
"""
