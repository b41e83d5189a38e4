"""A curator's folder: making one, its pipeline files, and keeping them up to date."""
