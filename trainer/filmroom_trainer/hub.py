"""Fetches a model's small files, so that a wrong name or size is found before its weights are."""

from transformers import AutoConfig, AutoTokenizer, PretrainedConfig, PreTrainedTokenizerBase
from transformers import __version__ as transformers_version

from .events import RunError


def describe_model(name: str) -> tuple[PretrainedConfig, PreTrainedTokenizerBase]:
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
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
    if not tokenizer.is_fast:
        raise RunError(f"{name} has no tokenizer.json, which is needed to place the masks.")
    return config, tokenizer
