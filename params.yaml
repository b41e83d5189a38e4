# The settings of a build: see docs/reference/settings.md. A change reruns the stages that use it.
format: 1

# Author, licence, default domain, pinned split and column names, by file. See docs/reference/sources.md.
sources:
  books: true  # read a LaTeX file together with those that it loads

verify:
  effort: 1.0      # scales the work of search and provers
  seconds: 60      # hard limit for one question
  memory_mb: 2048  # hard limit for one worker
  jobs: 0          # worker processes; 0 is one for each core
  scheduler: null  # the address of a Dask scheduler, to verify on a cluster

cache:
  max_mb: 4096  # for .cache/, where what was used least recently goes first; null is no limit

split:
  seed: 0
  stable: true  # a built item stays as it is when problems come and go; false deals afresh each time
  dev: 0.15  # a share of the families, or a whole number of them; train takes the rest
  test: 12
  mix:  # of the answers to each split's relation items, reached by choosing among variants
    target: {A: 19, B: 19, C: 5, D: 19, E: 19, F: 19}  # weights
    least: 0.12  # a share outside these limits is reported,
    most: 0.3
    from_items: 100  # in a split with this many relation items
  commonest_bound: 0.15  # the largest share of one answer among dev's or test's bound items
  least_difficulty: {dev: easy, test: hard}  # easy, medium or hard; easier families go to train
  benchmarks: []  # files under raw/overlap/ whose families are kept out of train
  public_corpora: []  # and those whose families are kept out of test
  retired: []  # ids of published dev and test items to withdraw, as after a leak

review:
  approvals:  # distinct reviewers who must accept an item before the release stops being a draft
    train_proved: 0
    train_numeric: 1
    dev: 2
    test: 2
    unverified: 2  # undecided, with its author's answer; it stays out until then
    numeric: 1  # not proved, only not refuted; it stays out until then, and 0 lets it in at once
  people: {}  # reviewers who also write problems, as in `Author's Name: [address, ...]`
  url: null  # a team's Label Studio, with its token in LABEL_STUDIO_API_KEY; null is our own
  project: Inequality review

release:
  name: Verified inequalities
  version: 0.1.0
  license: apache-2.0

publish:  # see docs/guides/publishing.md
  repo: null  # owner/name on the Hugging Face Hub
  private: false
  key_repo: null  # a private repository for the test key
