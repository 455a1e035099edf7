"""What loaders raise. Each message names the file, the cause and, where there is one, the fix."""


class LoadError(ValueError):
    """The input cannot be read."""


class TooLarge(LoadError):
    """The input is past a stated limit of size or nesting."""
