"""How much a source may hold. Each limit is far above real use: see docs/reference/sources.md."""

MB = 1 << 20

# Formats that are read whole (Markdown, text, LaTeX, Word, xlsx), and formats that stream.
WHOLE_FILE_BYTES = 64 * MB
JSON_FILE_BYTES = 128 * MB
STREAMED_FILE_BYTES = 4096 * MB
# One problem with its solutions, or one line of a streamed file.
ROW_CHARACTERS = 1_000_000
FRONT_MATTER_CHARACTERS = 20_000
FRONT_MATTER_DEPTH = 20
JSON_DEPTH = 200
# What a workbook, a .zip, or one row group of a Parquet file, may unpack to.
UNPACKED_BYTES = 256 * MB
ARCHIVE_MEMBERS = 5_000
ARCHIVE_DEPTH = 20
ARCHIVE_RATIO = 200
# The files that one LaTeX book loads.
BOOK_INPUTS = 5_000
BOOK_DEPTH = 20
# One XML part of a Word document, and one run of pandoc on a batch of its equations.
WORD_PART_BYTES = 32 * MB
PANDOC_MB = 1024
PANDOC_SECONDS = 120
# What the macros of one problem or solution may do.
MACRO_EXPANSIONS = 20_000
MACRO_DEPTH = 50
