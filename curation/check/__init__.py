"""`curate check`: the pipeline's reading, study and wording, for problems given by hand."""
