"""Read files of any supported format into a dataset of sentences or of pairs."""
