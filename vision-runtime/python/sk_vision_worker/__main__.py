"""The protocol loop: one JSON request per line in, one reply per line out."""

import json
import os
import sys
import traceback
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event, Lock
from typing import Any

from sk_vision_worker.methods import METHODS

# Replies get a private copy of standard output; whatever a native library prints goes to standard error.
replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
reply_lock = Lock()
running: dict[int, Event] = {}


def send(message: dict[str, Any]) -> None:
    line = json.dumps(message, separators=(",", ":"))
    with reply_lock:
        print(line, file=replies, flush=True)


def error_code(error: Exception) -> str:
    if isinstance(error, CancelledError):
        return "CANCELLED"
    return "DEPENDENCY_MISSING" if isinstance(error, ImportError) else "RUNTIME_UNAVAILABLE"


def answer(request_id: int, method: str, params: dict[str, Any]) -> None:
    try:
        send({"id": request_id, "result": METHODS[method](running[request_id], **params)})
    except Exception as error:
        traceback.print_exc()
        send({"id": request_id, "error": {"code": error_code(error), "message": f"{type(error).__name__}: {error}"}})
    finally:
        del running[request_id]


def serve() -> None:
    pool = ThreadPoolExecutor(max_workers=8)
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            method, params = request["method"], request.get("params", {})
            if method == "cancel":
                running.get(params["id"], Event()).set()
            elif method == "shutdown":
                send({"id": request["id"], "result": None})
                return
            else:
                running[request["id"]] = Event()
                pool.submit(answer, request["id"], method, params)
        except (ValueError, KeyError, TypeError) as error:
            print(f"ignored a bad request: {error!r}", file=sys.stderr)


try:
    serve()
finally:
    # A normal exit would wait for any network that is still running.
    os._exit(0)
