"""Floor 1: scores for simplifications, alignments and agreement between people."""
