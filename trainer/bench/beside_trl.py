"""Trains the same model on the same tokens here and in TRL's SFTTrainer, each in a process of its own.

It needs `pip install trl`, and a bundle: `npm run bench:trainer -- BUNDLE`. The first step is not timed.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from filmroom_trainer.config import Config, read_config
from filmroom_trainer.devices import take_place
from filmroom_trainer.hub import read_tokenizer
from filmroom_trainer.rows import read_rows
from filmroom_trainer.samples import Sample, encode
from filmroom_trainer.template import Template

STEPS, REPEATS = 4, 3


def with_filmroom(config: Config, samples: list[Sample], folder: Path) -> float:
    from filmroom_trainer.model import load_model
    from filmroom_trainer.stopping import StopSignal
    from filmroom_trainer.train import plan_steps, train

    place = take_place(config.settings)
    steps = train(config, load_model(config.settings, place), samples, place, folder / "checkpoint.pt", StopSignal())
    tokens = [sum(sample.lengths) for [sample] in plan_steps(samples, config.settings)][1:]
    return sum(tokens) / sum(count / step.tokens_per_second for count, step in zip(tokens, steps[1:], strict=True))


def with_trl(config: Config, samples: list[Sample], folder: Path) -> float:
    from datasets import Dataset
    from peft import LoraConfig
    from transformers import TrainerCallback
    from trl import SFTConfig, SFTTrainer

    from filmroom_trainer.train import plan_steps

    settings, ends = config.settings, []
    ordered = [sample for [sample] in plan_steps(samples, settings)]
    rows = [
        {"input_ids": one.ids.tolist(), "labels": one.ids.where(one.trained, -100).tolist()}
        for [one] in (sample.sequences for sample in ordered)
    ]

    class Timer(TrainerCallback):
        def on_step_end(self, *_: object, **__: object) -> None:
            ends.append(time.monotonic())

    class InOrder(SFTTrainer):
        def _get_train_sampler(self, *_: object) -> range:
            return range(len(rows))

    is_bf16 = settings.precision == "bf16"
    arguments = SFTConfig(
        output_dir=str(folder),
        per_device_train_batch_size=1,
        num_train_epochs=1,
        max_length=None,
        gradient_checkpointing=settings.gradient_checkpointing,
        use_cpu=settings.device == "cpu",
        bf16=is_bf16,
        model_init_kwargs={"dtype": "bfloat16" if is_bf16 else "float32"},
        save_strategy="no",
        report_to="none",
    )
    lora = LoraConfig(
        r=settings.rank,
        lora_alpha=settings.alpha,
        lora_dropout=settings.dropout,
        target_modules=settings.target_modules,
    )
    InOrder(
        settings.model, arguments, train_dataset=Dataset.from_list(rows), peft_config=lora, callbacks=[Timer()]
    ).train()
    return sum(sum(one.lengths) for one in ordered[1:]) / (ends[-1] - ends[0])


TRAINERS = {"filmroom": with_filmroom, "trl": with_trl}


def measure(bundle: Path, name: str) -> None:
    config = read_config(bundle / "config.json")
    config.settings = config.settings.model_copy(update={"accumulation": 1, "epochs": 1, "checkpoint_every": STEPS})
    template = Template(read_tokenizer(config.settings.model))
    samples = [encode(row, template) for row, _ in zip(read_rows(bundle / "data", "train"), range(STEPS), strict=False)]
    with tempfile.TemporaryDirectory() as folder:
        speed = TRAINERS[name](config, samples, Path(folder))
    print(json.dumps([speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def compare(bundle: str) -> None:
    found: dict[str, list[list[float]]] = {name: [] for name in TRAINERS}
    # In turn, so that a noisy minute falls on both.
    for name in [*TRAINERS] * REPEATS:
        command = [sys.executable, "-m", "bench.beside_trl", bundle, name]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        found[name].append(json.loads(output.splitlines()[-1]))
        print(name, found[name][-1], file=sys.stderr)
    for name, runs in found.items():
        speeds, peaks = ([round(value) for value in values] for values in zip(*runs, strict=True))
        print(f"{name}: {statistics.median(speeds)} tokens a second {speeds}, {statistics.median(peaks)} MiB {peaks}")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        measure(Path(sys.argv[1]), sys.argv[2])
    else:
        compare(sys.argv[1])
