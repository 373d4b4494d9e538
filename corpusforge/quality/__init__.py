"""Floor 1: checks, statistics and reports on whole datasets."""
