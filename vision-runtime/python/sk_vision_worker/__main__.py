"""The protocol loop: one JSON request per line in, one reply per line out."""

import json
import os
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import Any

from sk_vision_worker.call import Call, Refusal
from sk_vision_worker.methods import dispatch, uses_accelerator

# Replies get a private copy of standard output; whatever a native library prints goes to standard error.
replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
os.dup2(2, 1)
# Requests get a private copy too: on Windows, a pending read of standard input blocks the import of numpy.
requests = os.fdopen(os.dup(0), "rb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
reply_lock = Lock()
running: dict[int, Call] = {}


def send(message: dict[str, Any]) -> None:
    line = json.dumps(message, separators=(",", ":"), allow_nan=False)
    with reply_lock:
        print(line, file=replies, flush=True)


def describe(error: Exception) -> dict[str, str]:
    if isinstance(error, Refusal):
        return {"code": error.code, "message": str(error)}
    traceback.print_exc()
    cause = f"{type(error).__name__}: {str(error)[:400]}"
    if isinstance(error, ImportError):
        return {"code": "DEPENDENCY_MISSING", "message": cause}
    out_of_memory = "memory" in cause.lower()
    remedy = "Close other programs, or use a smaller model." if out_of_memory else 'Run "sk-vision doctor".'
    return {"code": "RUNTIME_UNAVAILABLE", "message": f"{cause}. {remedy}"}


def answer(request_id: int, method: str, params: dict[str, Any]) -> None:
    try:
        send({"id": request_id, "result": dispatch(method, params, running[request_id])})
    except Exception as error:
        send({"id": request_id, "error": describe(error)})
    finally:
        del running[request_id]


def new_call(request_id: int) -> Call:
    return Call(lambda message: send({"method": "progress", "params": {"request": request_id, "message": message}}))


def serve() -> None:
    # Apple's GPU backend must stay on one thread, and two large models at once would only slow each other.
    quick, heavy = ThreadPoolExecutor(8), ThreadPoolExecutor(1)
    for line in requests:
        try:
            request = json.loads(line)
            method, params = request["method"], request.get("params", {})
            if method == "cancel":
                running.get(params["id"], Call()).cancelled.set()
            elif method == "shutdown":
                send({"id": request["id"], "result": None})
                return
            else:
                running[request["id"]] = new_call(request["id"])
                (heavy if uses_accelerator(params) else quick).submit(answer, request["id"], method, params)
        except (ValueError, KeyError, TypeError) as error:
            print(f"ignored a bad request: {error!r}", file=sys.stderr)


try:
    serve()
finally:
    # A normal exit would wait for any network that is still running.
    os._exit(0)
