import json
import os
import subprocess

import pytest
from test_served import stock
from tiny import SETTINGS, SHAPE, byte_tokenizer
from transformers import AutoConfig, LlamaConfig

from filmroom_trainer.config import Config
from filmroom_trainer.hub import without_weights
from filmroom_trainer.serving import plan_serving
from filmroom_trainer.template import Template

# The shapes of Qwen3-4B, whose weights take 7.5 GiB, and whose cache for 32,768 tokens takes 4.5.
FOUR_BILLION = {
    "hidden_size": 2560,
    "intermediate_size": 9728,
    "num_hidden_layers": 36,
    "num_key_value_heads": 8,
    "tie_word_embeddings": True,
    "max_position_embeddings": 262_144,
}


def planned(shape, tokenizer=None, longest=100, card=None, **settings):
    dataset = {"name": "set", "version": 1, "contentHash": "abc"}
    config = Config.model_validate(
        {"run": "r1", "dataset": dataset, "settings": {**SETTINGS, "model": "a/b", **settings}}
    )
    return plan_serving(config, without_weights(shape), Template(tokenizer or stock("qwen3")), longest, card)


def option(command, name):
    words = command.split()
    return words[words.index(name) + 1] if name in words else None


def test_it_listens_on_loopback_and_starts_only_with_a_key_that_is_not_among_its_arguments(tmp_path):
    (vllm := tmp_path / "vllm").write_text(
        "#!/usr/bin/env python3\nimport json, os, sys\nprint(json.dumps([os.environ['VLLM_API_KEY'], *sys.argv[1:]]))"
    )
    vllm.chmod(0o700)
    command = planned(LlamaConfig(**SHAPE), model="/models/it's $HOME").command

    def started(**variables):
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", **variables}
        return subprocess.run(["sh", "-c", command], env=environment, capture_output=True, text=True)

    assert (started().stdout, started(VLLM_API_KEY="").stdout) == ("", "")
    key, *words = json.loads(started(VLLM_API_KEY="secret").stdout)
    assert (key, words[:4]) == ("secret", ["serve", "/models/it's $HOME", "--host", "127.0.0.1"])
    assert "secret" not in words


@pytest.mark.parametrize(
    ("reads", "longest", "served"), [(262_144, 900, 32_768), (8192, 900, 8192), (10**6, 50_000, 50_004)]
)
def test_the_served_length_covers_what_was_trained_and_no_more_than_the_model_reads(reads, longest, served):
    serving = planned(LlamaConfig(**{**SHAPE, "max_position_embeddings": reads}), longest=longest)
    assert (serving.tokens, option(serving.command, "--max-model-len")) == (served, str(served))


@pytest.mark.parametrize(
    ("model_type", "template", "calls", "reasoning"),
    [
        ("qwen3", "qwen3_instruct_2507", "hermes", None),
        ("qwen3", "qwen3", "hermes", "qwen3"),
        ("qwen3_moe", "qwen3_coder", "qwen3_coder", None),
        ("qwen3_5", "qwen3_5_think", "qwen3_coder", "qwen3"),
        ("nemotron_h", "nemotron_3_nano", "qwen3_coder", "nemotron_v3"),
        ("glm4_moe_lite", "glm4_7", "glm47", "glm45"),
        ("gpt_oss", "gptoss", "openai", None),
        ("llama", "llama3", None, None),
    ],
)
def test_each_model_gets_its_parsers(model_type, template, calls, reasoning):
    command = planned(AutoConfig.for_model(model_type), stock(template)).command
    assert (option(command, "--tool-call-parser"), option(command, "--reasoning-parser")) == (calls, reasoning)
    assert ("--enable-auto-tool-choice" in command) == bool(calls)


def test_calls_of_an_unknown_form_are_pointed_out():
    assert "--tool-call-parser" in planned(LlamaConfig(**SHAPE), byte_tokenizer()).notices[0]


@pytest.mark.parametrize(
    ("card", "quantization", "notice"), [(24, None, ""), (12, "fp8_per_tensor", "in 8 bits"), (8, None, "a larger GPU")]
)
def test_it_fits_the_card_that_trained_it_or_says_what_it_needs(card, quantization, notice):
    serving = planned(AutoConfig.for_model("qwen3", **FOUR_BILLION), card=card)
    assert option(serving.command, "--quantization") == quantization
    assert [notice in one for one in serving.notices] == ([True] if notice else [])
