"""Floor 1: languages, sentences, words, readability and word-level edits."""
