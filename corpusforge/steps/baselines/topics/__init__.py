"""Topic fronting: finding what a sentence is about, and moving that to its start."""
