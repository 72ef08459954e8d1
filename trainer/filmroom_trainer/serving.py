"""The vLLM command that serves an adapter beside its base."""

import re
import shlex
from typing import NamedTuple

from transformers import PreTrainedModel

from .config import Config
from .devices import GIB
from .preflight import context_length
from .template import Template

VLLM_RANKS = (16, 32, 64, 128, 256, 320, 512)
# An agent's run outgrows a short training sample, so this much is served wherever the model can read it.
USUAL_TOKENS = 32_768
# What vLLM needs beside weights and cache, and the share of a card that it takes.
WORKING_GIB, CARD_SHARE = 2, 0.92
# vLLM's parser for each way in which a template opens a tool call. The first that matches is taken.
TOOL_PARSERS = {
    r"<function=": "qwen3_coder",
    r'<tool_call>\s*\{"name"': "hermes",
    r"<tool_call>$": "glm47",
    r"<\|tool_call>": "gemma4",
    r"to=functions\.": "openai",
    r"\[TOOL_CALLS\]": "mistral",
}
# By the start of a model's type. vLLM sets gpt-oss's by itself.
REASONING_PARSERS = {"qwen3": "qwen3", "nemotron": "nemotron_v3", "glm": "glm45", "gemma4": "gemma4"}
# In the environment, since other users of a machine can read a command's arguments.
REQUIRE_KEY = 'VLLM_API_KEY="${VLLM_API_KEY:?set it to a secret of your choice}"'


class Serving(NamedTuple):
    command: str
    tokens: int
    """The most that a prompt and its reply can have together."""
    notices: list[str]


def plan_serving(
    config: Config, shape: PreTrainedModel, template: Template, longest: int, card_gib: float | None
) -> Serving:
    """`longest` is the longest training sequence, and `card_gib` the size of the GPU that trained it, if one did."""
    settings = config.settings
    tokens = context_length(shape.config, max(USUAL_TOKENS, longest + settings.max_reply_tokens))
    rank = next((rank for rank in VLLM_RANKS if rank >= settings.rank), settings.rank)
    words = ["vllm", "serve", settings.model, "--host", "127.0.0.1", "--max-model-len", str(tokens)]
    words += ["--enable-lora", "--max-lora-rank", str(rank), "--lora-modules", f"filmroom-{config.run}=./adapter"]
    notices = []
    if shape.config.get_text_config() is not shape.config:
        words.append("--language-model-only")

    opening = template.call_opening or ""
    if parser := next((name for mark, name in TOOL_PARSERS.items() if re.search(mark, opening)), None):
        words += ["--enable-auto-tool-choice", "--tool-call-parser", parser]
    elif opening:
        notices.append("To serve tool calls, add --enable-auto-tool-choice and this model's --tool-call-parser.")
    family = next((name for name in REASONING_PARSERS if shape.config.model_type.startswith(name)), None)
    if template.thinks and family:
        words += ["--reasoning-parser", REASONING_PARSERS[family]]

    full, halved = (_card_gib(shape, tokens, weight_bytes) for weight_bytes in (2, 1))
    if card_gib and halved <= card_gib < full:
        words += ["--quantization", "fp8_per_tensor"]
        notices.append(f"It is served in 8 bits, to fit the GPU that trained it. 16 bits need about {full:.0f} GiB.")
    elif card_gib and card_gib < full:
        notices.append(
            f"Serving it needs a larger GPU than trained it: about {full:.0f} GiB, or {halved:.0f} with "
            "--quantization fp8_per_tensor. --tensor-parallel-size spreads it over several."
        )
    return Serving(f"{REQUIRE_KEY} {shlex.join(words)}", tokens, notices)


def _card_gib(shape: PreTrainedModel, tokens: int, weight_bytes: int) -> float:
    """The smallest GPU that holds the weights and one whole context. Embeddings stay at 16 bits."""
    text = shape.config.get_text_config()
    embeddings = text.vocab_size * text.hidden_size
    layers = sum(one.numel() for one in shape.get_decoder().parameters()) - embeddings
    weights = layers * weight_bytes + embeddings * (2 if shape.config.tie_word_embeddings else 4)
    # Layers of linear attention keep no cache that grows.
    kinds = getattr(text, "layer_types", None) or ["full_attention"] * text.num_hidden_layers
    attending = sum(kind in {"full_attention", "sliding_attention"} for kind in kinds)
    heads = getattr(text, "num_key_value_heads", None) or text.num_attention_heads
    width = getattr(text, "head_dim", None) or text.hidden_size // text.num_attention_heads
    cache = attending * heads * width * 2 * 2 * tokens
    return float((weights + cache) / GIB + WORKING_GIB) / CARD_SHARE
