"""Which statements are one inequality, and which give each other away."""
