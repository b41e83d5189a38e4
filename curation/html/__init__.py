"""HTML fragments for people to read. They load nothing from anywhere and need no script."""
