"""Computes a step's gradient, or a whole run. Run by torchrun, it saves each process's gradient."""

import json
import sys
from pathlib import Path

import torch
from tiny import SETTINGS, byte_tokenizer, uneven_rows

from filmroom_trainer.config import Settings, read_config
from filmroom_trainer.devices import take_place
from filmroom_trainer.loss import step_backward
from filmroom_trainer.model import load_model
from filmroom_trainer.rows import Row
from filmroom_trainer.run import run
from filmroom_trainer.samples import encode
from filmroom_trainer.stopping import StopSignal
from filmroom_trainer.template import Template

SHARED_COUNTS = (8, 3, 1)
MEAN_WEIGHT = 1.7


def samples_of(rows):
    template = Template(byte_tokenizer())
    return [encode([Row.model_validate(one)], template) for one in rows]


def loaded(folder, **changes):
    settings = Settings.model_validate({**SETTINGS, "model": folder, **changes})
    place = take_place(settings)
    model = load_model(settings, place).train()
    # A new adapter has zeros in B, which would leave A with no gradient to compare.
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.05)
    return model, place


def taken_gradient(model):
    gradient = torch.cat([one.grad.flatten() for one in model.parameters() if one.requires_grad])
    model.zero_grad()
    return gradient


def stepped(model, place, samples, mean_weight=MEAN_WEIGHT):
    return step_backward(model, samples, mean_weight, place), taken_gradient(model)


def finished(bundle, stop=None):
    (output := bundle / "output").mkdir(exist_ok=True)
    run(read_config(bundle / "config.json"), bundle / "data", output, stop or StopSignal())
    return json.loads((output / "result.json").read_text())


if __name__ == "__main__":
    model, place = loaded(sys.argv[1])
    found = {count: stepped(model, place, samples_of(uneven_rows(count))) for count in SHARED_COUNTS}
    torch.save(found, Path(sys.argv[2]) / f"{place.rank}.pt")
    place.leave()
