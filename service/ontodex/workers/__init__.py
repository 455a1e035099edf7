"""Processes for work that may crash or hang, so that it costs one request."""
