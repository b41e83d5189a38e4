# Data flows one way. Each stage lists the data, code and parameters that its output depends on.
vars:
  # Finds the project's environment whether or not it is activated.
  - stage: PATH=".venv/bin:$PATH" python -m curation.stages

stages:
  ingest:
    desc: Find the problems in the source files
    cmd: ${stage} ingest
    deps:
      - raw/problems
      - curation/stages/ingest.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/sources
      - curation/statement
      - schemas/problem.schema.json
    params:
      - sources
    outs:
      - processed/stages/ingest

  read:
    desc: Turn each text into a formal question
    cmd: ${stage} read
    deps:
      - processed/stages/ingest
      - curation/stages/read.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items/records.py
      - curation/tagging/records.py
      - curation/items/understanding.py
      - raw/reviews
      - curation/review/__init__.py
      - curation/review/fixes.py
      - curation/review/hashes.py
      - curation/review/history.py
      - curation/review/ledger.py
      - curation/review/people.py
      - curation/review/records.py
      - curation/reading
      - curation/statement
      - schemas/reading.schema.json
      - schemas/decision.schema.json
    params:
      - review.people
    outs:
      - processed/stages/read

  verify:
    desc: Check each claim, and find its best constant, strongest relation and variants
    cmd: ${stage} verify
    deps:
      - processed/stages/read
      - constraints.txt
      - curation/stages/verify.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items/records.py
      - curation/tagging/records.py
      - curation/items/constants.py
      - curation/items/placement.py
      - curation/items/study.py
      - curation/items/asking.py
      - curation/items/derived.py
      - curation/items/nearby.py
      - curation/items/twins.py
      - curation/items/unverified.py
      - curation/items/variants.py
      - curation/review/__init__.py
      - curation/review/fixes.py
      - curation/review/hashes.py
      - curation/review/history.py
      - curation/review/ledger.py
      - curation/review/people.py
      - curation/review/records.py
      - curation/verification
      - curation/statement
      - schemas/study.schema.json
    params:
      - verify.effort
      - verify.seconds
      - verify.memory_mb
    outs:
      - processed/stages/verify

  items:
    desc: Word the bound and relation items and their solutions, and merge twins
    cmd: ${stage} items
    deps:
      - processed/stages/verify
      - raw/releases
      - curation/stages/items.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items
      - curation/release/record.py
      - curation/tagging/records.py
      - curation/reading
      - curation/statement
      - curation/verification/verdict.py
      - curation/verification/checker
      - schemas/item.schema.json
    outs:
      - processed/stages/items

  tag:
    desc: Tag items with their theorems, structure and difficulty
    cmd: ${stage} tag
    deps:
      - processed/stages/ingest
      - processed/stages/items
      - raw/theorems
      - curation/stages/tag.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items/records.py
      - curation/tagging
      - curation/reading
      - curation/statement
      - curation/verification/verdict.py
      - schemas/catalogue.schema.json
      - schemas/item.schema.json
    outs:
      - processed/stages/tag

  split:
    desc: Group items into families, give each family a split, and choose among variants
    cmd: ${stage} split
    deps:
      - processed/stages/tag
      - raw/reviews
      - raw/releases
      - curation/stages/split.py
      - curation/stages/ingest.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items/records.py
      - curation/tagging/records.py
      - curation/splitting
      - curation/items/surface.py
      - curation/review/__init__.py
      - curation/review/fixes.py
      - curation/review/hashes.py
      - curation/review/history.py
      - curation/review/ledger.py
      - curation/review/people.py
      - curation/review/records.py
      - curation/statement
      - curation/verification/verdict.py
      - schemas/item.schema.json
      - schemas/decision.schema.json
      - schemas/record.schema.json
      - raw/overlap
      - curation/items
      - curation/reading
      - curation/sources
      - curation/verification
      - curation/check
      - curation/release/__init__.py
      - curation/release/record.py
    params:
      - split
      - review.approvals
      - review.people
    outs:
      - processed/stages/split

  review:
    desc: Apply the ledger of reviewers' decisions, and write their queue
    cmd: ${stage} review
    deps:
      - processed/stages/ingest
      - processed/stages/read
      - processed/stages/verify
      - processed/stages/items
      - processed/stages/tag
      - processed/stages/split
      - raw/reviews
      - curation/stages/review.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items/records.py
      - curation/tagging/records.py
      - curation/review/__init__.py
      - curation/review/fixes.py
      - curation/review/hashes.py
      - curation/review/history.py
      - curation/review/ledger.py
      - curation/review/people.py
      - curation/review/records.py
      - curation/review/cases.py
      - curation/review/policy.py
      - curation/review/queue.py
      - curation/tagging
      - curation/reading
      - raw/theorems
      - schemas/case.schema.json
      - curation/statement
      - schemas/item.schema.json
      - schemas/decision.schema.json
    params:
      - review.approvals
      - review.people
    outs:
      - processed/stages/review

  release:
    desc: Write the dataset, the key and the account of the run
    cmd: ${stage} release
    deps:
      - processed/stages
      - raw/theorems
      - curation/stages/release.py
      - curation/stages/store.py
      - curation/jsonl.py
      - curation/params.py
      - curation/records.py
      - curation/items/records.py
      - curation/release
      - curation/items/proofs.py
      - curation/items/surface.py
      - curation/items/typesetting.py
      - curation/splitting/balance.py
      - curation/tagging
      - curation/statement
      - curation/verification
      - raw/releases
      - curation/items/equal_variables.py
      - schemas/row.schema.json
      - schemas/key.schema.json
      - schemas/manifest.schema.json
      - schemas/certificate.schema.json
      - schemas/funnel.schema.json
      - schemas/record.schema.json
    params:
      - release
      - split.mix
      - split.dev
      - split.test
      - verify.effort
      - verify.seconds
      - verify.memory_mb
      - review.approvals
    outs:
      - processed/release
      - processed/key:
          push: false
      - processed/report.txt
      - processed/set_aside.jsonl
    metrics:
      - processed/funnel.json:
          cache: false

  report:
    desc: Write the curator's page and the data of the plots
    cmd: ${stage} report
    deps:
      - processed/stages
      - processed/funnel.json
      - curation/stages/report.py
      - curation/report
      - curation/pages
    params:
      - release.name
      - release.version
    outs:
      - processed/report.html:
          push: false
      - processed/plots

plots:
  - processed/plots/funnel.json:
      template: bar_horizontal
      x: count
      y: label
      title: Problems kept by each stage
  - processed/plots/answers.json:
      template: bar_horizontal
      x: count
      y: label
      title: Relation answers in train and dev
  - processed/plots/constants.json:
      template: bar_horizontal
      x: count
      y: label
      title: Commonest bound answers in train and dev
  - processed/plots/categories.json:
      template: bar_horizontal
      x: count
      y: label
      title: Commonest categories in train and dev
  - processed/plots/evidence.json:
      template: bar_horizontal
      x: count
      y: label
      title: Evidence in train and dev
