# The code of the last build. `dvc repro` keeps this up to date: commit it.
format: 1
package: 0.1.0
libraries: 2b4e68e83365c3ad
code:
  ingest: d0856e3adce6c1df
  read: 45940a95d0d2af42
  verify: 0daecb57e0f735c2
  items: cd3ee41bd8243ff4
  tag: 0e8059104639904c
  split: 4d401ca56fd0ddc2
  review: 1bfe59b485b8d67f
  release: baf96bb02e88add7
  report: b0bec61f04883e85
files:
  dvc.yaml: 9ef20de0826be855
  pipelines/review/dvc.yaml: 7c41c33cc2ef98b1
  pipelines/publish/dvc.yaml: 0b8da8b61abc68f3
  pipelines/curate: 452eba7e00520707
  Makefile: 108868dd31e4fca2
