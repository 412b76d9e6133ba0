"""Recorded motion, and playing it back on a crowd."""
