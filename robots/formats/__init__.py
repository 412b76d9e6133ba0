"""File readers. Each ends in a Model, which `assemble` turns into a Rig."""
