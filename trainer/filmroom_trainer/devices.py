"""Where this process computes, and how it shares a step with the others."""

import os
from dataclasses import dataclass
from datetime import timedelta

import psutil
import torch
from torch import Tensor, distributed

from .config import Settings
from .events import RunError

GIB = 2**30


@dataclass(frozen=True)
class Place:
    device: torch.device
    dtype: torch.dtype
    rank: int = 0
    processes: int = 1

    @property
    def name(self) -> str:
        return torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "CPU"

    @property
    def card_gib(self) -> float | None:
        return torch.cuda.mem_get_info(self.device)[1] / GIB if self.device.type == "cuda" else None

    def free_gib(self) -> float:
        if self.device.type == "cuda":
            return torch.cuda.mem_get_info(self.device)[0] / GIB
        return psutil.virtual_memory().available / GIB / int(os.environ.get("LOCAL_WORLD_SIZE", "1"))

    def sum_across(self, tensor: Tensor) -> Tensor:
        if self.processes > 1:
            distributed.all_reduce(tensor)
        return tensor

    def leave(self) -> None:
        if self.processes > 1:
            distributed.destroy_process_group()


def take_place(settings: Settings) -> Place:
    """Reads the variables that torchrun and accelerate set."""
    device = _device(settings)

    is_bf16 = settings.precision == "bf16" or (settings.precision == "auto" and _has_bf16(device))
    processes = int(os.environ.get("WORLD_SIZE", "1"))
    if processes > 1:
        # One process may wait while another downloads the model.
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=timedelta(hours=4))
    return Place(device, torch.bfloat16 if is_bf16 else torch.float32, int(os.environ.get("RANK", "0")), processes)


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def _device(settings: Settings) -> torch.device:
    if settings.device == "cpu" or (settings.device == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    index = int(os.environ.get("LOCAL_RANK", "0"))
    if index >= torch.cuda.device_count():
        raise RunError(
            f"This run wants {max(settings.processes, index + 1)} GPU(s), and PyTorch {torch.__version__} can use "
            f"{torch.cuda.device_count()}. Check the driver, or change the run's device or processes."
        )
    torch.cuda.set_device(index)
    return torch.device("cuda", index)
