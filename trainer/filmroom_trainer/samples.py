"""Turns a row into tokens, and marks those that are trained and those that are a command's."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from pydantic import JsonValue
from torch import Tensor

from .events import RunError
from .protocol import protocol_of
from .rows import Meta, Row
from .template import Reply, Template, arguments_of

# A call's arguments can still hold one, as an escape.
HALF_PAIR = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Sample:
    meta: Meta
    weight: float
    tokens: Tensor
    """They end with the last trained one, since nothing after it could change the loss."""
    trained: Tensor
    command: Tensor
    last_turn: int
    last_reply_at: int
    """The first token of the last trained reply."""
    calls_tools: bool
    """Whether that reply gives its command as a tool call."""
    protocol: str


def encode(row: Row, template: Template) -> Sample:
    chat = row.fenced if row.fenced and template.call_opening is None else row
    text, replies = template.trained_replies(chat)
    if not replies:
        raise RunError(f"The sample of {row.meta} trains no reply.")
    encoded = template.tokenizer(
        HALF_PAIR.sub("\ufffd", text[: replies[-1].end]),
        add_special_tokens=False,
        return_offsets_mapping=True,
        verbose=False,
    )
    starts, ends = torch.tensor(encoded["offset_mapping"]).unbind(1)

    def within(start: int, end: int) -> Tensor:
        # Some tokenizers give a token of white space no width.
        return ((ends > start) | (starts >= start)) & (starts < end)

    trained, command = (torch.zeros(len(starts), dtype=torch.bool) for _ in range(2))
    for reply in replies:
        trained |= within(reply.start, reply.end)
        for start, end in _command_spans(text, reply, row.meta):
            command |= within(start, end)
    if trained[0]:
        raise RunError(f"Nothing comes before the first reply in the sample of {row.meta}.")
    last, said = replies[-1], [message for message in chat.messages if message.role == "assistant"]
    return Sample(
        meta=row.meta,
        weight=row.weight,
        tokens=torch.tensor(encoded["input_ids"], dtype=torch.int32),
        trained=trained,
        command=command,
        last_turn=max(turn for turn, reply in zip(row.meta.turns, said, strict=True) if reply.weight),
        last_reply_at=int(within(last.start, last.end).nonzero()[0]),
        calls_tools=bool(last.message.tool_calls),
        protocol=protocol_of(last.message),
    )


def _command_spans(text: str, reply: Reply, meta: Meta) -> Iterator[tuple[int, int]]:
    """Fails unless every command lies inside its trained reply."""
    values = [value for call in reply.message.tool_calls for value in _strings(arguments_of(call))]
    limit = reply.end
    # From the end, since the reasoning before a command may quote it.
    for piece in reversed([*reply.message.commands, *values]):
        if not (plain := piece.strip()):
            continue
        forms = [plain, json.dumps(plain, ensure_ascii=False)[1:-1], repr(plain)[1:-1]]
        # A template may put arguments in another order, so the whole reply is searched too.
        places = ((text.rfind(form, reply.start, end), form) for end in (limit, reply.end) for form in forms)
        start, form = next((place for place in places if place[0] >= 0), (-1, ""))
        if start < 0:
            raise RunError(f"The chat template loses a command of {meta}, so it would not be trained.")
        limit = start
        yield start, start + len(form)


def _strings(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
