"""The parts of a character that do not move: skeleton, mesh and materials."""
