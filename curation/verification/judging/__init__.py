"""From what was found to a verdict, in words. The rules are those of docs/reference/verdicts.md."""
