"""What the library raises and warns of. Each message names the cause and the next step."""

import warnings


class LogosError(Exception):
    """Something failed for a reason that the user can act on."""


class SourceError(LogosError):
    """A folder, URL or archive cannot be loaded."""


class StoreError(LogosError):
    """The database cannot be opened, read or written."""


class QueryError(LogosError):
    """A user's Cypher is wrong, not allowed, or ran out of time."""


class NotFoundError(LogosError):
    """No site, page or wrapper has the given name."""


class WrapperError(LogosError):
    """Examples cannot be read, or no wrapper can be learned from them."""


class PageLimitError(LogosError):
    """A page is past a limit of size or nesting. The message is the short reason."""


class LogosWarning(UserWarning):
    """A result is right, but may not be all that the user expects."""


def warn(message: str) -> None:
    warnings.warn(message, LogosWarning, stacklevel=3)
