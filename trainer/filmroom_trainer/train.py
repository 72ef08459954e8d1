import math
import random
import time
from pathlib import Path
from statistics import fmean

import torch
from peft import PeftModel

from .checkpoint import State, Step
from .config import Config, Settings
from .devices import Place
from .events import RunError, emit
from .loss import step_backward
from .samples import Sample
from .stopping import Stopped, StopSignal


def plan_steps(samples: list[Sample], settings: Settings) -> list[list[Sample]]:
    """Each epoch has every sample once, so its last step may be short."""
    shuffler = random.Random(settings.seed)
    steps = []
    for _ in range(settings.epochs):
        order = shuffler.sample(samples, len(samples))
        steps += [order[at : at + settings.accumulation] for at in range(0, len(order), settings.accumulation)]
    return steps[: settings.max_steps]


def learning_rate(settings: Settings, done: int, total: int) -> float:
    """No step has a rate of 0, which would waste its samples."""
    warmup = math.ceil(settings.warmup * total)
    if done < warmup:
        return settings.learning_rate * (done + 1) / warmup
    passed = (done - warmup) / (total - warmup)
    shares = {"linear": 1 - passed, "cosine": (1 + math.cos(math.pi * passed)) / 2, "constant": 1}
    return settings.learning_rate * shares[settings.schedule]


def train(
    config: Config, model: PeftModel, samples: list[Sample], place: Place, checkpoint: Path, stop: StopSignal
) -> list[Step]:
    settings = config.settings
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    state = State(config, model, torch.optim.AdamW(parameters, weight_decay=settings.weight_decay, fused=True))
    if checkpoint.exists():
        state.restore(checkpoint)
    plan = plan_steps(samples, settings)
    tokens = [sum(sum(sample.lengths) for sample in step) for step in plan]
    mean_weight = fmean(sample.weight for sample in samples)
    first = len(state.steps)
    emit("plan", steps=len(plan), done=first)

    def save() -> None:
        if place.rank == 0:
            state.save(checkpoint)

    model.train()
    began = time.monotonic()
    try:
        for done in range(first, len(plan)):
            step_began = time.monotonic()
            weighted = step_backward(
                model, plan[done], mean_weight, place, settings.seed + done * settings.accumulation
            )
            step_weight = fmean(sample.weight for sample in plan[done]) / mean_weight
            # Clipping every step to one length would cancel the weights again.
            norm = float(torch.nn.utils.clip_grad_norm_(parameters, settings.max_grad_norm * step_weight))
            # Without the step's weight, so that the chart's steps can be compared.
            loss = weighted / step_weight
            if not math.isfinite(loss + norm):
                raise RunError(f"The loss stopped being a number at step {done + 1}. Lower the learning rate.")
            with stop.held():
                rate = state.optimizer.param_groups[0]["lr"] = learning_rate(settings, done, len(plan))
                state.optimizer.step()
                state.optimizer.zero_grad()
                now = time.monotonic()
                speed = tokens[done] / (now - step_began)
                step = Step(step=done + 1, loss=loss, learning_rate=rate, tokens_per_second=speed)
                state.steps.append(step)
                if step.step % settings.checkpoint_every == 0 or step.step == len(plan):
                    save()
                seconds_left = sum(tokens[done + 1 :]) * (now - began) / sum(tokens[first : done + 1])
                emit("step", **step.model_dump(), secondsLeft=seconds_left)
    except Stopped:
        # A step that was under way has changed only gradients, so the state is that of the last whole one.
        save()
        raise
    return state.steps
