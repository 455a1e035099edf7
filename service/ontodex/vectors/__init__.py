"""Matches to senses, expansion, weights and subjects."""
