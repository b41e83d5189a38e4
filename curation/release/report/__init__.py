"""The curator's view of a build: one offline page, and the data for `dvc plots`."""
