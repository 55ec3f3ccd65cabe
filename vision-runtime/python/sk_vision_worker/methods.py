"""Routes a request to a network. Each network's module is imported on first use."""

import gc
import platform
import sys
from importlib import import_module
from threading import Lock
from typing import Any

from sk_vision_worker.call import Call

ONNX_NETWORKS = {name: name for name in ("reader", "icon_namer", "text_detector", "text_recogniser")}
TORCH_NETWORKS = {"moondream": "moondream.engine", "transformers": "image_text", "photon": "photon", "sam": "sam"}

loaded: dict[str, Any] = {}
loading = {name: Lock() for name in ONNX_NETWORKS | TORCH_NETWORKS}


def uses_accelerator(params: dict[str, Any]) -> bool:
    return "network" in params and params["network"] in TORCH_NETWORKS


def load(network: str, source: str) -> Any:  # noqa: ANN401
    with loading[network]:
        if network not in loaded:
            module = import_module(f"sk_vision_worker.{(ONNX_NETWORKS | TORCH_NETWORKS)[network]}")
            loaded[network] = module.Network(source)
        return loaded[network]


def unload() -> None:
    for network in list(loaded):
        getattr(loaded.pop(network, None), "close", lambda: None)()
    gc.collect()
    if "torch" in sys.modules and sys.modules["torch"].accelerator.is_available():
        sys.modules["torch"].accelerator.empty_cache()


def status() -> dict[str, Any]:
    import psutil

    return {
        "loaded": list(loaded),
        "device": next((network.device for network in list(loaded.values()) if network.device != "cpu"), "cpu"),
        "memoryBytes": psutil.Process().memory_info().rss,
        "python": platform.python_version(),
    }


def dispatch(method: str, params: dict[str, Any], call: Call) -> object:
    if "network" not in params:
        return {"ping": lambda: "pong", "status": status, "unload": unload}[method]()
    call.checkpoint()
    network = load(params.pop("network"), params.pop("source"))
    return None if method == "load" else getattr(network, method)(call, **params)
