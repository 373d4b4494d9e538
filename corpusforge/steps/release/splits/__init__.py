"""Dividing rows among splits without a leak. `assignment` is the way in."""
