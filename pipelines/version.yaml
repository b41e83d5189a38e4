# The code of the last build. `dvc repro` keeps this up to date: commit it.
format: 1
package: 0.1.0
libraries: 7f4d756d5d42758f
code:
  ingest: a5e4317e9d160f9b
  read: 675aea8cb97b2c35
  verify: 0d8e36365aa6d86d
  items: d74e264f5a25f381
  tag: 4d095be2ab7f9756
  split: ceadc960551619af
  review: 7a2eeb5656fbcc68
  release: 69c92d5cbd5d15ba
  report: 392d4dfb800abd14
files:
  dvc.yaml: 7e989ee67cdd8209
  pipelines/review/dvc.yaml: 7c41c33cc2ef98b1
  pipelines/publish/dvc.yaml: 0b8da8b61abc68f3
  pipelines/curate: 452eba7e00520707
  Makefile: 108868dd31e4fca2
