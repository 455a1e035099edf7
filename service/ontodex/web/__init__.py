"""The HTTP API: parse, call the index, render."""
