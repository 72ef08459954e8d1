"""Fetches a model's small files, so that a wrong name or size is found before its weights are."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers import (
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)
from transformers import __version__ as transformers_version

from .events import RunError


def read_model_config(name: str) -> PreTrainedConfig:
    with _explained(name):
        config: PreTrainedConfig = AutoConfig.from_pretrained(name, trust_remote_code=False)
    return config


def read_tokenizer(name: str) -> PreTrainedTokenizerBase:
    with _explained(name):
        tokenizer: PreTrainedTokenizerBase = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if not tokenizer.is_fast:
        raise RunError(f"{name} has no tokenizer.json, which is needed to place the masks.")
    return tokenizer


def model_class(config: PreTrainedConfig) -> type[AutoModelForCausalLM | AutoModelForImageTextToText]:
    """A model that also takes images is loaded whole.

    Loading only its text part would name the adapter's weights differently from the checkpoint's, and vLLM would then
    serve the base model without a word.
    """
    takes_images = type(config) in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    return AutoModelForImageTextToText if takes_images else AutoModelForCausalLM


def without_weights(config: PreTrainedConfig) -> PreTrainedModel:
    with _explained(str(config.name_or_path)), torch.device("meta"):
        model: PreTrainedModel = model_class(config).from_config(config)  # type: ignore[no-untyped-call]
    return model


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunError(
            f"The model {name} could not be found. Check its name and that this machine reaches the Hugging Face "
            "Hub; a private or gated model needs HF_TOKEN."
        ) from error
    except ValueError as error:
        raise RunError(
            f"transformers {transformers_version} cannot read {name}. For a newer architecture, name a Python of "
            f"your own that has a newer version. It said: {str(error).splitlines()[0]}"
        ) from error
