"""Props: still meshes that robots stand on and among."""
