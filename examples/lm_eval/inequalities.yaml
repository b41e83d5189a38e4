# Name the release with: --metadata '{"release": "FOLDER"}'
task: inequalities
custom_dataset: !function hooks.load
test_split: dev
output_type: generate_until
doc_to_text: !function hooks.prompt
doc_to_target: !function hooks.target
process_results: !function hooks.process_results
num_fewshot: 0
generation_kwargs:
  # By default the harness stops at the first blank line.
  until: []
  do_sample: false
  max_gen_toks: 4096
metric_list:
  - metric: accuracy
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
