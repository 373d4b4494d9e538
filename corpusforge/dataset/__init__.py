"""Floor 0: tables, dataset folders, and the machinery that writes them safely."""
