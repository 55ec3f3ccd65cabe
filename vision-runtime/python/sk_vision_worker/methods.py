"""What the worker can be asked. Libraries are imported on first use, so that a missing one is a reply."""

import platform
from collections.abc import Callable
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sk_vision_worker.reader import Reader

loaded: dict[str, "Reader"] = {}
loading = Lock()


def reader() -> "Reader":
    with loading:
        if "reader" not in loaded:
            from sk_vision_worker.reader import Reader

            loaded["reader"] = Reader()
        return loaded["reader"]


def status(_: Event) -> dict[str, Any]:
    import psutil

    return {
        "loaded": list(loaded),
        "memoryBytes": psutil.Process().memory_info().rss,
        "python": platform.python_version(),
    }


def load(_: Event) -> None:
    reader()


def unload(_: Event) -> None:
    with loading:
        loaded.clear()


METHODS: dict[str, Callable[..., Any]] = {
    "ping": lambda _: "pong",
    "status": status,
    "load": load,
    "unload": unload,
    "read": lambda cancelled, **params: reader().read(cancelled, **params),
}
