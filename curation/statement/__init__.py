"""An inequality as data. This package imports nothing else of ours."""
