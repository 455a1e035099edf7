"""The routes under /api: each parses, calls the Python API and returns its value."""
