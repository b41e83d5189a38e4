# The code of the last build. `dvc repro` keeps this up to date: commit it.
format: 1
package: 0.1.0
libraries: 2b4e68e83365c3ad
code:
  ingest: 8cd7ec298217fb93
  read: 0cf9bfd69d2fb722
  verify: 0daecb57e0f735c2
  items: b1a4ff6a03f90b98
  tag: 687ec250e76ab314
  split: aa28dcad55cf0d30
  review: c9c41e9d918feec2
  release: baf96bb02e88add7
  report: b0bec61f04883e85
files:
  dvc.yaml: 9ef20de0826be855
  pipelines/review/dvc.yaml: 7c41c33cc2ef98b1
  pipelines/publish/dvc.yaml: 0b8da8b61abc68f3
  pipelines/curate: 452eba7e00520707
  Makefile: 108868dd31e4fca2
