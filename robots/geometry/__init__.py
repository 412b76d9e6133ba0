"""Array types, transforms and surfaces: the maths that the rest is written in."""
