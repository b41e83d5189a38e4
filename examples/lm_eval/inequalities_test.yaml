# The answers are withheld. Run this with --predict_only, and give its samples to `curate score`.
include: inequalities.yaml
task: inequalities_test
test_split: test
