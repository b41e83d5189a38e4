"""Turn inequality proofs into a verified benchmark."""
