"""Statement -> verdict. `search` and `provers` propose; only `checker` decides."""
