# Your edits to single problems: see docs/guides/editing.md. `curate edit ID --help` writes them.
# Everything is verified again, and the build names each line that it could not obey.
#
#   - problem: handout-3
#     was: 3f2a9c0d1b7e   # the source's statement; `curate edit handout-3` fills it in
#     restate: |
#       Let $a, b > 0$. Prove that $(a + 2b)(2a + b) \ge 9ab$.
#     constant: (a + 2b)(2a + b) \ge C ab
#     solution: 2         # the source's second; or a text, or none
#     tags: [AM-GM]
#     split: test         # train, dev or test
#     show: relation      # or bound, in dev and test
#     variant: swapped    # of the relation item
#     keep: true          # as last built
#   - problem: handout-7
#     was: 91c4e07a55d2
#     exclude: Its licence is unclear.
format: 1
edits:
