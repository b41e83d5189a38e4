# The stages that talk to the review server. A plain `dvc repro` leaves them out.
vars:
  - stage: PATH=".venv/bin:$PATH" python -m curation.stages

stages:
  pull:
    desc: Add the server's new decisions to the ledger
    wdir: ../..
    cmd: ${stage} pull
    # The ledger is not listed as an output, because DVC deletes and restores outputs.
    always_changed: true

  push:
    desc: Send the review queue to the server
    wdir: ../..
    cmd: ${stage} push
    deps:
      # Puts the build first. Unlike the queue beside it, it does not change with each decision.
      - processed/stages/review/counts.json
    always_changed: true
