"""Ready-made crowds that work for any rig."""
