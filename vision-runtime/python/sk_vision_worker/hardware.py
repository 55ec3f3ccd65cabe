"""Which device runs torch, and in what precision."""

import torch


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def half_precision(device: str) -> torch.dtype:
    """bf16 has the range that the models were trained with; Apple's GPUs and CUDA before Ampere get fp16."""
    lacks_bf16 = device == "mps" or (device == "cuda" and torch.cuda.get_device_capability()[0] < 8)
    return torch.float16 if lacks_bf16 else torch.bfloat16


def multiplies_bf16() -> bool:
    """Without these instructions a CPU's bf16 matrix product is several times slower than fp32."""
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
