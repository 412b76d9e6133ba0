"""The stress test: frame time against the number of robots."""
