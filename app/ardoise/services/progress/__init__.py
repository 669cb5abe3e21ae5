"""What the log says of a learner: statistics, mistakes and personal parameters."""
