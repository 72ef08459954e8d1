"""Checks sequences against a chat template and a tokenizer used directly, as a server uses them."""

import json
import random
import re
from importlib.metadata import distribution

import pytest
from tiny import FORGETFUL, row, user, write_bundle
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from filmroom_trainer.rows import Row, read_rows
from filmroom_trainer.samples import encode
from filmroom_trainer.template import Template

PARAMETERS = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
TOOLS = [{"type": "function", "function": {"name": "bash", "description": "Runs it.", "parameters": PARAMETERS}}]
IM_END, EOT = ("<|im_end|>",) * 2, ("<|eot_id|>",) * 2
# Whether it thinks, what stops a call and any other reply, and its sequences for three turns with fences.
STOCK = {
    "qwen3_coder": (False, IM_END, 1),
    "qwen3": (True, IM_END, 3),
    "qwen3_thinking_2507": (True, IM_END, 3),
    "qwen3_5_think": (True, IM_END, 3),
    "qwen3_5_nothink": (False, IM_END, 3),
    "qwen3_6": (True, IM_END, 3),
    "nemotron_3_nano": (True, IM_END, 3),
    "glm4_7": (True, ("<|observation|>", "<|user|>"), 3),
    "gptoss": (True, ("<|call|>", "<|return|>"), 3),
    "llama3": (False, EOT, 1),
    "llama3_1": (False, EOT, 1),
}
WRITTEN = re.compile(r"Thought \d+|Answer \d+|cat file_\d+")


def tokenizer_for(template):
    """Bytes, but two newlines merge, as in real tokenizers, and the template's own tags are single tokens."""
    vocabulary = {piece: at for at, piece in enumerate([*sorted(pre_tokenizers.ByteLevel.alphabet()), "ĊĊ"])}
    tokenizer = Tokenizer(models.BPE(vocabulary, [("Ċ", "Ċ")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<s>", "</s>", *sorted(set(re.findall(r"<\|\w+\|>|</?think>", template)))])
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>", chat_template=template
    )


def stock(name):
    return tokenizer_for(distribution("trl").locate_file(f"trl/chat_templates/{name}.jinja").read_text("utf-8"))


def call(at):
    return {"id": f"c{at}", "function": {"name": "bash", "arguments": json.dumps({"command": f"cat file_{at}"})}}


def chat(kinds, calls, thinks):
    messages = [{"role": "system", "content": "Rules."}, user("Task.")]
    for at, kind in enumerate(kinds):
        reply = {"role": "assistant", "weight": int(kind != "masked")}
        if kind == "answer":
            messages += [{**reply, "content": f"Answer {at}."}, user("Go on.")]
            continue
        thought = "" if kind == "silent" else f"Thought {at}."
        parts = ["" if thinks else thought, "" if calls else f"```bash\ncat file_{at}\n```"]
        reply |= {"content": "\n\n".join(filter(None, parts))}
        reply |= {"reasoning_content": thought} if thinks and thought else {}
        reply |= {"tool_calls": [call(at)]} if calls else {"commands": [f"cat file_{at}"]}
        messages += [reply, {"role": "tool", "content": "é\n", "tool_call_id": f"c{at}"} if calls else user("é\n")]
    return {"messages": messages[:-1], "tools": TOOLS if calls else None}


def served_prompts(given, tokenizer):
    history = []
    for message in given["messages"]:
        if message.get("weight"):
            yield tokenizer.apply_chat_template(history, tools=given["tools"], add_generation_prompt=True)["input_ids"]
        history.append(json.loads(json.dumps(message)))
        if "reasoning_content" in message:
            history[-1]["thinking"] = message["reasoning_content"]
        for one in history[-1].get("tool_calls", []):
            one["function"]["arguments"] = json.loads(one["function"]["arguments"])


def answers_in(sample, template):
    """Each run of trained tokens as text, with the tokens before it."""
    for ids, trained, _ in sample.sequences:
        for run in re.finditer("1+", "".join(map(str, trained.int().tolist()))):
            yield ids[: run.start()].tolist(), template.tokenizer.decode(ids[run.start() : run.end()].tolist())


def checked(template, kinds, calls, thinks):
    given, fenced = chat(kinds, calls, thinks), chat(kinds, False, thinks)
    sample = encode([Row.model_validate(row(*given["messages"], tools=given["tools"], fenced=fenced))], template)
    contexts, answers = zip(*answers_in(sample, template), strict=True)
    assert list(contexts) == list(
        served_prompts(fenced if template.call_opening is None else given, template.tokenizer)
    )
    expected = [one["content"] for one in chat(kinds, False, False)["messages"] if one.get("weight")]
    assert [WRITTEN.findall(one) for one in answers] == [WRITTEN.findall(one) for one in expected]
    return sample, answers


@pytest.mark.parametrize("calls", [False, True])
@pytest.mark.parametrize("name", STOCK)
def test_a_stock_template_trains_each_turn_after_its_generation_prompt(name, calls):
    thinks, (call_stop, stop), fenced_sequences = STOCK[name]
    template, shuffler = Template(stock(name)), random.Random(23)
    assert template.thinks == thinks
    for length in range(12):
        kinds = [*shuffler.choices(["plain", "plain", "masked", "silent", "answer"], k=length), "plain"]
        shuffler.shuffle(kinds)
        for in_think in {False, thinks}:
            for answer in checked(template, kinds, calls, in_think)[1]:
                assert answer.endswith(call_stop if calls and "file_" in answer else stop)
    sample, _ = checked(template, ["plain"] * 3, calls, thinks)
    assert len(sample.sequences) == (1 if calls else fenced_sequences)


def test_a_template_with_no_think_block_is_given_the_reasoning_in_the_reply():
    template = Template(stock("qwen3_coder"))
    given = Row.model_validate(row(*chat(["plain"], calls=False, thinks=True)["messages"]))
    [(_, answer)] = answers_in(encode([given], template), template)
    assert answer == "Thought 0.\n\n```bash\ncat file_0\n```<|im_end|>"


def test_a_template_that_renders_one_call_gets_each_after_the_result_of_the_one_before():
    template = Template(stock("gptoss"))
    both = {"role": "assistant", "content": "Go.", "weight": 1, "tool_calls": [call(1), call(2)]}
    results = [{"role": "tool", "content": f"result_{at}", "tool_call_id": f"c{at}"} for at in (2, 1)]
    last = {"role": "assistant", "content": "", "weight": 1, "tool_calls": [call(3)]}
    [sequence] = encode([Row.model_validate(row(user("Task."), both, *results, last))], template).sequences
    text, commands = (template.tokenizer.decode(ids.tolist()) for ids in (sequence.ids, sequence.ids[sequence.command]))
    assert re.findall(r"file_\d|result_\d", text) == ["file_1", "result_1", "file_2", "result_2", "file_3"]
    assert commands == "cat file_1cat file_2cat file_3"


def test_rows_that_filmroom_divided_are_one_sample_again(tmp_path):
    def part(kinds, **meta):
        one = row(*chat(kinds, calls=False, thinks=True)["messages"])
        return {**one, "meta": {**one["meta"], **meta}}

    whole = part(["plain", "plain"])
    rows = [part(["plain"], partOf=[1, 2]), part(["masked", "plain"], partOf=[1, 2]), whole, whole]
    template = Template(tokenizer_for(FORGETFUL))
    samples = [encode(one, template) for one in read_rows(write_bundle(tmp_path, "", rows) / "data", "train")]
    assert [len(sample.sequences) for sample in samples] == [2, 2, 2]
    assert list(answers_in(samples[0], template)) == list(answers_in(samples[1], template))
