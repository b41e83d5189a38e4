"""Training on a release: rewards for TRL and verl, and the train split in their layouts."""
