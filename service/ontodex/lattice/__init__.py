"""A formal context to its concept lattice and descriptions."""
