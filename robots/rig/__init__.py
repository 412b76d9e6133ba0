"""What all robots of a crowd share: skeleton, mesh and materials."""
