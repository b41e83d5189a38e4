"""Characters -> tokens, in one stream for prose and maths."""
