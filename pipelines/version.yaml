# The code of the last build. `dvc repro` keeps this up to date: commit it.
format: 1
package: 0.1.0
libraries: 9f75384bdfde66c6
code:
  ingest: bfcf12d6fd315c13
  read: 0e53600ce35948e3
  verify: 526e791d7ccd2ed8
  items: 0be27d3fe3a592aa
  tag: 2c1cb694b9a27a10
  split: f78fc31e98eac410
  review: a97de4d1980a978b
  release: 0179d8597031ea7e
  report: c49b95337c7a4a63
files:
  dvc.yaml: 065b9d7525623487
  pipelines/review/dvc.yaml: 7c41c33cc2ef98b1
  pipelines/publish/dvc.yaml: 0b8da8b61abc68f3
  pipelines/curate: 452eba7e00520707
  Makefile: 108868dd31e4fca2
