"""Fixed steps, kinematics, controllers and scenes."""
