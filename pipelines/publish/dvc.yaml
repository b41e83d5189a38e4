# A plain `dvc repro` leaves this stage out, and `dvc repro -P` runs it without uploading:
# it needs CURATE_PUBLISH in the environment, which `make publish` sets for one run.
stages:
  publish:
    desc: Publish the release on the Hub, and record it
    wdir: ../..
    cmd: PATH=".venv/bin:$PATH" python -m curation.stages publish
    deps:
      # Puts the build first.
      - processed/release/manifest.json
    # Otherwise a run without the switch would count as done. The record and the key's copy are
    # not listed as outputs, because DVC deletes and restores outputs.
    always_changed: true
