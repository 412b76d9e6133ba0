"""Moving clips from one humanoid skeleton to another."""
