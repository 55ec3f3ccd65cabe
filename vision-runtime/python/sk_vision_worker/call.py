"""What a network gets for each request: a way to report progress, and to notice cancellation."""

from collections.abc import Callable
from threading import Event


class Refusal(Exception):
    """A failure whose message is written for the user."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Call:
    def __init__(self, notify: Callable[[str], None] = lambda _: None) -> None:
        self.cancelled = Event()
        self.notify = notify

    def checkpoint(self, progress: str = "") -> None:
        if self.cancelled.is_set():
            raise Refusal("CANCELLED", "The call was cancelled.")
        if progress:
            self.notify(progress)
