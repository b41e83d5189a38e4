"""How well the step judges agree with people: a blind sample, its labels, and the scores."""
