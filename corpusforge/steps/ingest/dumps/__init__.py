"""The container of a wiki's dump: its compressed streams, its header and its pages."""
