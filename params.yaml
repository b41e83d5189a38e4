# The settings of a build. docs/pipeline.md describes them. A change reruns the stages that use it.

# Author, licence, default domain, pinned split and column names, by file. See docs/sources.md.
sources: {}

verify:
  effort: 1.0      # scales the work of search and provers
  seconds: 60      # hard limit for one question
  memory_mb: 2048  # hard limit for one worker
  jobs: 0          # worker processes; 0 is one for each core

split:
  seed: 0
  dev: 0.15  # shares of the families; train takes the rest
  test: 0.2

review:
  approvals:  # distinct reviewers who must accept an item before the release stops being a draft
    train_proved: 0
    train_numeric: 1
    dev: 2
    test: 2

release:
  name: Verified inequalities
  version: 0.1.0
  license: apache-2.0
