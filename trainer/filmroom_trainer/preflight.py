"""What can be known to fail before the long part."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from transformers import PreTrainedConfig, PreTrainedModel

from .config import Settings
from .devices import GIB, Place
from .events import RunError
from .four_bit import is_experts
from .loss import CHUNK
from .rows import Row
from .samples import Sample, encode
from .template import Template

# Four bits, and each block's scale.
QUANTISED_BYTES = 0.53
# Measured in widths of the model for each token: what one layer keeps for its backward pass.
LAYER_WIDTHS = 30


class Fitted(NamedTuple):
    samples: list[Sample]
    overlong: list[int]
    """The lengths of the samples that were left out."""
    fenced: int
    unthinking: int
    """How many have reasoning for a think block that the template lacks."""


def fit(given: Iterable[list[Row]], template: Template, limit: int) -> Fitted:
    samples, overlong, fenced, unthinking = [], [], 0, 0
    for rows in given:
        sample = encode(rows, template)
        if (longest := max(sample.lengths)) > limit:
            overlong.append(longest)
            continue
        samples.append(sample)
        fenced += rows[-1].fenced is not None and template.call_opening is None
        unthinking += not template.thinks and any(message.reasoning_content for message in rows[-1].messages)
    return Fitted(samples, overlong, fenced, unthinking)


def context_length(config: PreTrainedConfig, wanted: int) -> int:
    """As many of the wanted tokens as the model can read."""
    return min(wanted, getattr(config.get_text_config(), "max_position_embeddings", None) or wanted)


def check_lengths(train: Fitted, validation: Fitted, settings: Settings, limit: int) -> list[str]:
    """Gives what the user should know of the samples."""
    notices = []
    if overlong := train.overlong + validation.overlong:
        total = len(overlong) + len(train.samples) + len(validation.samples)
        found = f"{len(overlong):,} of {total:,} samples are over {limit:,} tokens (the longest has {max(overlong):,})"
        if settings.overlong == "refuse" or not train.samples:
            raise RunError(
                f"{found}, and none is ever cut. Freeze the dataset again with this model's tokenizer and that token "
                "limit, or change the run's limit or its rule for overlong samples."
            )
        notices.append(f"{found}, and were left out.")
    if not train.samples:
        raise RunError("The dataset has no training sample.")
    if fenced := train.fenced + validation.fenced:
        notices.append(f"The chat template cannot render tool calls, so {fenced:,} samples have theirs fenced.")
    if unthinking := train.unthinking + validation.unthinking:
        notices.append(f"The chat template has no think block, so {unthinking:,} samples reason in their replies.")
    if divided := [count for sample in train.samples if (count := len(sample.sequences)) > 1]:
        notices.append(
            f"The chat template changes earlier turns, so {len(divided):,} training samples go through as "
            f"{sum(divided):,} sequences, which give each turn the context that it will get when served."
        )
    return notices


def needed_gib(model: PreTrainedModel, settings: Settings, dtype: torch.dtype, tokens: int) -> float:
    """A low estimate, from the model's shapes alone."""
    head = model.get_output_embeddings()
    linear = sum(
        module.weight.numel()
        for module in model.modules()
        if isinstance(module, torch.nn.Linear) and module is not head
    )
    # Without checkpointing, every layer's experts stay widened until the backward pass.
    experts = sum(one.numel() for name, one in model.named_parameters() if is_experts(name, one))
    quantised = linear + experts * settings.gradient_checkpointing if settings.four_bit else 0
    weights = quantised * QUANTISED_BYTES + (model.num_parameters() - quantised) * dtype.itemsize
    shape = model.config.get_text_config()
    layers = shape.num_hidden_layers
    widths = layers + LAYER_WIDTHS if settings.gradient_checkpointing else layers * LAYER_WIDTHS
    logits = 3 * CHUNK * shape.vocab_size * 4
    return float(weights + widths * shape.hidden_size * tokens * dtype.itemsize + logits) / GIB


def check_memory(needed: float, place: Place) -> None:
    if needed > (free := place.free_gib()):
        raise RunError(
            f"This run needs about {needed:,.1f} GiB, and the {place.name} has {free:,.1f} free. Use 4-bit, shorter "
            "samples, a smaller model or a larger machine."
        )
