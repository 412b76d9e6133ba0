"""Levels of detail: simplified meshes, and how far each is from the original."""
