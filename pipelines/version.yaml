# The code of the last build. `dvc repro` keeps this up to date: commit it.
format: 1
package: 0.1.0
libraries: 9f75384bdfde66c6
code:
  ingest: ab5e322f975a85d2
  read: 647a3592eb0b2488
  verify: 399e87e7d17e9397
  items: 53f3ed7c5c738bdb
  tag: ab7a3b25520b007b
  split: 45041cd37ff6c9ad
  review: edec54205158c8d7
  release: fcf28177ccd8027a
  report: e3f7f6e2b4fe88ee
files:
  dvc.yaml: 065b9d7525623487
  pipelines/review/dvc.yaml: 7c41c33cc2ef98b1
  pipelines/publish/dvc.yaml: 0b8da8b61abc68f3
  pipelines/curate: 452eba7e00520707
  Makefile: 108868dd31e4fca2
