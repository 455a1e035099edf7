"""The errors that a user can cause. Each message says what failed and what to do."""


class OntodexError(Exception):
    """Base class of every error that a user can cause."""


class InvalidInput(OntodexError, ValueError):
    """A file, document, setting or query cannot be used as it is."""


class NotFound(OntodexError, LookupError):
    """A name or an id refers to nothing."""


class Conflict(OntodexError):
    """The request is sound, but the present state forbids it."""


class LimitExceeded(OntodexError):
    """The input or the work is past a stated limit."""


class TimedOut(LimitExceeded):
    """The work ran past its time limit."""


class Busy(OntodexError):
    """Too much work is waiting. The same request may succeed later."""


class Cancelled(OntodexError):
    """The job was cancelled before it changed anything."""


class StorageFailure(OntodexError):
    """The data folder cannot be read or written. The call changed nothing."""
