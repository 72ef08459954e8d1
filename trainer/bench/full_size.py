"""`python -m bench.full_size SHAPE FOLDER TOKENS...`: GPU memory and speed of 4-bit training at a real model's size.

The weights are random, so nothing is downloaded. They are written to FOLDER, which takes up to 66 GiB.
"""

import argparse
import json
import time
from pathlib import Path

import torch
import transformers

from filmroom_trainer.config import Settings
from filmroom_trainer.devices import GIB, take_place
from filmroom_trainer.hub import model_class, read_model_config, without_weights
from filmroom_trainer.loss import token_losses
from filmroom_trainer.model import load_model
from filmroom_trainer.preflight import needed_gib
from filmroom_trainer.samples import Tokens

ATTENTION = ["q_proj", "k_proj", "v_proj", "o_proj"]
VISION = {"depth": 24, "hidden_size": 1024, "intermediate_size": 4096}
SHAPES = {
    "qwen3-coder-30b": (
        transformers.Qwen3MoeConfig(num_hidden_layers=48, head_dim=128, norm_topk_prob=True),
        ATTENTION,
    ),
    "qwen3.6-35b": (transformers.Qwen3_5MoeConfig(vision_config={"out_hidden_size": 2048}), ATTENTION),
    "qwen3.5-4b": (
        transformers.Qwen3_5Config(
            text_config={"hidden_size": 2560, "intermediate_size": 9216, "tie_word_embeddings": True},
            vision_config={**VISION, "out_hidden_size": 2560},
            tie_word_embeddings=True,
        ),
        [*ATTENTION, "gate_proj", "up_proj", "down_proj"],
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tokens", type=int, nargs="+")
    arguments = parser.parse_args()
    config, targets = SHAPES[arguments.shape]
    if not (arguments.folder / "config.json").exists():
        with torch.device("cuda"):
            model_class(config).from_config(config, dtype=torch.bfloat16).save_pretrained(
                arguments.folder, max_shard_size="4GB"
            )
    settings = Settings.model_construct(
        model=str(arguments.folder),
        four_bit=True,
        precision="bf16",
        device="cuda",
        rank=16,
        alpha=32,
        dropout=0.05,
        target_modules=targets,
        gradient_checkpointing=True,
        seed=0,
    )
    shape = without_weights(read_model_config(settings.model))
    began = _start()
    model = load_model(settings, take_place(settings)).train()
    _report(
        began, loaded=round(torch.cuda.memory_allocated() / GIB, 1), billions=round(shape.num_parameters() / 1e9, 1)
    )
    optimizer = torch.optim.AdamW([one for one in model.parameters() if one.requires_grad], fused=True)
    for tokens in arguments.tokens:
        trained = torch.arange(tokens) >= tokens * 0.75
        sequence = Tokens(torch.randint(100_000, (tokens,)), trained, trained)
        # The first step of a length may compile kernels.
        for _ in range(2):
            began = _start()
            loss = float(token_losses(model, sequence, 1 / tokens).mean())
            optimizer.step()
            optimizer.zero_grad()
        _report(began, tokens=tokens, loss=loss, estimate=round(needed_gib(shape, settings, torch.bfloat16, tokens), 1))


def _start() -> float:
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    return time.monotonic()


def _report(began: float, **facts: float) -> None:
    torch.cuda.synchronize()
    peaks = {"allocated": torch.cuda.max_memory_allocated(), "reserved": torch.cuda.max_memory_reserved()}
    gib = {name: round(size / GIB, 1) for name, size in peaks.items()}
    print(json.dumps({**facts, "seconds": round(time.monotonic() - began, 2), **gib}), flush=True)


if __name__ == "__main__":
    main()
