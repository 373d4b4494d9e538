"""Floor 2: one module or package a step. No step imports another."""
