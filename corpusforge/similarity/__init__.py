"""Floor 1: how alike texts are, by their n-grams, their MinHash or their vectors."""
