# The code of the last build. `dvc repro` keeps this up to date: commit it.
format: 1
package: 0.1.0
libraries: 9f75384bdfde66c6
code:
  ingest: 8c23dfcfa7c1ddde
  read: acb3a2770ba84538
  verify: 97adb2b76f264cf1
  items: e282aab27e8cce11
  tag: e6927d2e162e10fc
  split: 38d94c1d59578814
  review: 23ea9872a7e9c29a
  release: 567bac664cf16a05
  report: a9686b55e771f1c9
files:
  dvc.yaml: 7e989ee67cdd8209
  pipelines/review/dvc.yaml: 7c41c33cc2ef98b1
  pipelines/publish/dvc.yaml: 0b8da8b61abc68f3
  pipelines/curate: 452eba7e00520707
  Makefile: 108868dd31e4fca2
