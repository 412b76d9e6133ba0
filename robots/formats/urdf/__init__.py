"""URDF: a tree of links and joints, with shapes on the links."""
