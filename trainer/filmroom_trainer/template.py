"""Finds replies in a chat template's output by rendering what comes before and after each.

That needs no generation markers, and template text inside a tool's output cannot move an edge.
"""

import json
import re
from bisect import bisect_left
from typing import NamedTuple

from jinja2 import TemplateError
from pydantic import JsonValue
from transformers import PreTrainedTokenizerBase

from .events import RunError
from .rows import Chat, Function, Message, ToolCall

# From Unicode's private use area, so that it differs from whatever really comes next.
PROBE = "\ue000"
ASKED = Message(role="user", content=PROBE)


class Reply(NamedTuple):
    message: Message
    start: int
    end: int
    """Just past its end-of-turn token."""


class Template:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        if not tokenizer.chat_template:
            raise RunError("This model has no chat template. Choose its instruction-tuned version.")
        self.tokenizer = tokenizer
        answered = [Message(role="user", content="?"), Message(role="assistant", content=PROBE)]
        self.end_of_turn = self._render(answered).partition(PROBE)[2].strip()
        if not self.end_of_turn:
            raise RunError("This model's chat template puts no end-of-turn token after a reply.")
        self.call_opening = self._call_opening()
        """What a tool call begins with. None if the template cannot render one."""

    def trained_replies(self, chat: Chat) -> tuple[str, list[Reply]]:
        messages, tools = chat.messages, chat.tools
        whole = self._render(messages, tools)
        replies = []
        for at, message in enumerate(messages):
            if message.role != "assistant" or message.weight == 0:
                continue
            start = _shared(whole, self._render(messages[:at], tools, asks=True))
            is_last = at + 1 == len(messages)
            limit = len(whole) if is_last else _shared(whole, self._render([*messages[: at + 1], ASKED], tools))
            closing = whole.rfind(self.end_of_turn, start, limit)
            if closing < 0 or start < self._end_of(at - 1, chat, whole):
                raise RunError("This model's chat template changes earlier turns, so replies cannot be found.")
            replies.append(Reply(message, start, closing + len(self.end_of_turn)))
        return whole, replies

    def _end_of(self, at: int, chat: Chat, whole: str) -> int:
        """Where a message's text ends. A template that moves the system prompt would start a reply before that."""
        message = chat.messages[at]
        marked = message.model_copy(update={"content": message.content.rstrip() + PROBE})
        return _shared(whole, self._render([*chat.messages[:at], marked, *chat.messages[at + 1 :]], chat.tools))

    def _render(self, messages: list[Message], tools: list[JsonValue] | None = None, asks: bool = False) -> str:
        try:
            text = self.tokenizer.apply_chat_template(
                [_for_template(message) for message in messages],  # type: ignore[arg-type]
                tools=tools,  # type: ignore[arg-type]
                add_generation_prompt=asks,
                tokenize=False,
            )
        except (TemplateError, TypeError, ValueError) as error:
            raise RunError(f"This model's chat template refused a sample: {error}") from error
        return str(text)

    def _call_opening(self) -> str | None:
        function = Function(name="probe_tool", arguments='{"command": "probe_command"}')
        call = ToolCall(id="call00001", function=function)
        called = Message(role="assistant", content="probe_reason", tool_calls=[call])
        try:
            text = self._render([ASKED, called, Message(role="tool", content="probe_result", tool_call_id=call.id)])
        except RunError:
            return None
        found = re.search("probe_reason(.*?)probe_tool.*probe_command.*probe_result", text, re.DOTALL)
        return found[1].strip() if found else None


def arguments_of(call: ToolCall) -> dict[str, JsonValue]:
    """Templates take a call's arguments as an object."""
    try:
        parsed = json.loads(call.function.arguments)
    except ValueError:
        parsed = None
    return parsed if isinstance(parsed, dict) else {"input": call.function.arguments}


def _for_template(message: Message) -> dict[str, object]:
    fields: dict[str, object] = {"role": message.role, "content": message.content}
    if message.tool_call_id is not None:
        fields["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        fields["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.function.name, "arguments": arguments_of(call)},
            }
            for call in message.tool_calls
        ]
    return fields


def _shared(whole: str, part: str) -> int:
    """The length of their common beginning."""
    return bisect_left(range(len(part)), True, key=lambda at: not whole.startswith(part[: at + 1]))
