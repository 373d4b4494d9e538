"""What a release says about itself: its card, Croissant file, licence, lineage and summary."""
