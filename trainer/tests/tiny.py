"""A tiny, random model and a dataset for it, so that no test downloads anything.

`python tests/tiny.py FOLDER` writes the model for the browser's and the command's tests.
"""

import hashlib
import json
import sys
from pathlib import Path

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import AutoModelForCausalLM, AutoModelForImageTextToText, LlamaConfig, PreTrainedTokenizerFast

START, END = "<|im_start|>", "<|im_end|>"
CALLS = (
    "{% for call in message.tool_calls or [] %}"
    '{{ "\\n<call>" + call.function.name + " " }}{{ call.function.arguments | tojson }}{{ "</call>" }}{% endfor %}'
)
# Only the last reply keeps its think block.
FORGETFUL = (
    f'{{% for message in messages %}}{{{{ "{START}" + message.role + "\\n" }}}}'
    '{% if loop.last and message.role == "assistant" %}<think>{{ message.reasoning_content }}</think>{% endif %}'
    f"{{{{ message.content }}}}{END}{{% endfor %}}"
    f'{{% if add_generation_prompt %}}{{{{ "{START}assistant\\n<think>" }}}}{{% endif %}}'
)
SHAPE = {
    "vocab_size": 258,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "head_dim": 32,
    "max_position_embeddings": 32768,
}
SETTINGS = {
    "fourBit": False,
    "precision": "fp32",
    "device": "cpu",
    "processes": 1,
    "leastGpuGib": 0,
    "rank": 4,
    "alpha": 8,
    "dropout": 0,
    "targetModules": ["q_proj", "k_proj", "v_proj", "o_proj"],
    "learningRate": 0.01,
    "schedule": "linear",
    "warmup": 0.03,
    "weightDecay": 0,
    "maxGradNorm": 1,
    "accumulation": 8,
    "epochs": 1,
    "maxTokens": 4096,
    "overlong": "refuse",
    "gradientCheckpointing": True,
    "checkpointEvery": 100,
    "evaluatedSamples": 4,
    "generatedReplies": 1,
    "maxReplyTokens": 4,
    "seed": 0,
}


def byte_tokenizer(renders_calls=True, template=None):
    """One token a byte, and a template with no generation markers."""
    vocabulary = {character: at for at, character in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    tokenizer = Tokenizer(models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([START, END])
    template = template or (
        f'{{% for message in messages %}}{{{{ "{START}" + message.role + "\\n" + message.content }}}}'
        f'{CALLS if renders_calls else ""}{{{{ "{END}\\n" }}}}{{% endfor %}}'
        f'{{% if add_generation_prompt %}}{{{{ "{START}assistant\\n" }}}}{{% endif %}}'
    )
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token=END, chat_template=template)


def write_model(folder, config=None):
    torch.manual_seed(0)
    kind = AutoModelForImageTextToText if getattr(config, "vision_config", None) else AutoModelForCausalLM
    kind.from_config(config or LlamaConfig(**SHAPE)).save_pretrained(folder)
    byte_tokenizer().save_pretrained(folder)
    return str(folder)


def reply(thought, command, weight=1):
    content = f"{thought}\n\n```bash\n{command}\n```"
    return {"role": "assistant", "content": content, "weight": weight, "commands": [command]}


def user(content):
    return {"role": "user", "content": content}


def row(*messages, weight=1, name="t", **others):
    turns = list(range(1, 1 + sum(message["role"] == "assistant" for message in messages)))
    return {"messages": messages, "weight": weight, "meta": {"trajectory": name, "turns": turns}, **others}


def uneven_rows(count):
    """Their lengths, trained shares and weights all differ, and some span several chunks."""
    return [
        row(
            user(f"Task {at}."),
            reply("Context.", "ls", weight=at % 2),
            user("a.py " * at),
            reply("Read it. " * (1 + 5 * at), f"cat {at}.py"),
            weight=[0.3, 1, 2.04, 3][at % 4],
            name=f"t{at}",
        )
        for at in range(count)
    ]


def write_bundle(folder, model, train, validation=(), **settings):
    (folder / "data").mkdir(parents=True)
    files = {}
    for name, rows in (("train.jsonl", train), ("validation.jsonl", validation)):
        content = "".join(f"{json.dumps(one)}\n" for one in rows).encode()
        (folder / "data" / name).write_bytes(content)
        files[name] = {"sha256": hashlib.sha256(content).hexdigest()}
    (folder / "data" / "manifest.json").write_text(json.dumps({"contentHash": "abc", "files": files}))
    dataset = {"name": "set", "version": 1, "contentHash": "abc"}
    config = {"run": "r1", "dataset": dataset, "settings": {**SETTINGS, "model": model, **settings}}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


if __name__ == "__main__":
    write_model(Path(sys.argv[1]))
