"""How much a source may hold. Each limit is far above real use: see docs/reference/sources.md."""

MB = 1 << 20

# Formats that are read whole (Markdown, LaTeX, JSON, xlsx), and formats that stream.
WHOLE_FILE_BYTES = 64 * MB
STREAMED_FILE_BYTES = 4096 * MB
# One problem with its solutions, or one line of a streamed file.
ROW_CHARACTERS = 1_000_000
FRONT_MATTER_CHARACTERS = 20_000
FRONT_MATTER_DEPTH = 20
JSON_DEPTH = 200
# What a workbook, or one row group of a Parquet file, may unpack to.
UNPACKED_BYTES = 256 * MB
# What the macros of one problem or solution may do.
MACRO_EXPANSIONS = 20_000
MACRO_DEPTH = 50
