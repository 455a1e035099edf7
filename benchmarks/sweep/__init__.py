"""Times every public call on inputs of several sizes and kinds, to show any that is out of line."""
