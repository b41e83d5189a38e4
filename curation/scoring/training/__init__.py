"""Training on a release: rewards for TRL and verl, and exports in others' layouts."""
