"""Vectors to a tree and labels, and measures of their quality."""
