"""What a reviewer sees in Label Studio, and the form that they fill in."""
