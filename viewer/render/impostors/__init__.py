"""Impostors: distant robots as sprites baked from the mesh, and the farthest as dots."""
