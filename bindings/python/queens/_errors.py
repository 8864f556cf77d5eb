"""The exceptions. Their messages are those of the command line."""


class Error(Exception):
    """The base of all errors of this package."""


class InputError(Error, ValueError):
    """A problem, a file or a setting cannot be used. The message names the cause and the remedy."""


class NoAnswer(Error):
    """The search ended before it knew the answer.

    `lower_bound` is the number of solutions that it had found. That is not the count. With `stats`, `counters` holds the counters up to that point.
    """

    lower_bound: int = 0
    counters: dict[str, int]


class Timeout(NoAnswer, TimeoutError):
    """The time of `timeout` ran out."""


class TooLarge(NoAnswer, MemoryError):
    """The job needs more memory than there is."""


class EngineError(Error):
    """An engine crashed, or gave an answer that failed the cross-check."""
