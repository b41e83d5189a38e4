"""Review by people: the ledger and its policy, the screen, and the Label Studio that shows it."""
