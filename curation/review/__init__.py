"""The ledger of reviewers' decisions, and the policy that applies it."""
