"""Tags for a problem: the theorems that its solutions use, its structure and its difficulty.

catalogue, theorems/     the theorems and their names
words, mentions, stance  text -> the theorems that it names and really uses
steps, terms, patterns/  text -> displayed steps -> the theorems that they are instances of
substitutions            text -> the methods that its new letters give away
tagger, people           both kinds of evidence together, and the tags of people, which win
structure, difficulty    statement and verdict -> profile

May import `items` and the layers below it.
"""
