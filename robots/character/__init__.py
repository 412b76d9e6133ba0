"""A whole character: the Rig, and what is measured from its clips."""
