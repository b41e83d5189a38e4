"""What can be told of a written solution, an author's or a model's: its false steps and its end."""
