format: 1
sources:
  defaults: {author: A language model (model-written), license: Apache-2.0}
  files:
    wrapped.json: {split: dev}
    table.csv: {split: dev}
    handout.tex: {split: test}
verify: {effort: 1.0, seconds: 60, memory_mb: 2048, jobs: 1, scheduler: null}
split:
  seed: 0
  dev: 0.15
  test: 0.2
  mix: {target: {A: 19, B: 19, C: 5, D: 19, E: 19, F: 19}, least: 0.12, most: 0.3, from_items: 100}
  commonest_bound: 0.15
  benchmarks: []
  public_corpora: []
review:
  approvals: {train_proved: 0, train_numeric: 1, dev: 1, test: 1, unverified: 2}
  people: {Third Author: [third@example.org]}
  url: null
  project: Inequality review
release: {name: Format sample, version: 1.0.0, license: apache-2.0}
publish: {repo: owner/sample, private: false, key_repo: null}
