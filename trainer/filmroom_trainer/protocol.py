"""Whether a generated reply is one that a scaffold would run, and whether it is in the ReAct shape."""

import re

from .rows import Message

# As agents read them: a fence closes at the first line that begins with backticks.
BLOCK = re.compile(
    r"```(?:bash|mswea_bash_command)\s*\n\s*\S.*?\n```|<function=[\w.-]+>.*?</function>"
    r"|<(mswea_bash_command|execute_bash|tool_call)>\s*\S.*?</\1>",
    re.DOTALL,
)
PARTS = re.compile(r"\[Obs\](.*?)\[Thought\](.*?)\[Act\](.*)", re.DOTALL)


def protocol_of(reply: Message) -> str:
    """How it gives its command, which a scaffold must later ask for in the same way."""
    if reply.tool_calls:
        return "tool-calls" if all(call.function.name == "bash" for call in reply.tool_calls) else "other"
    fences = re.findall(r"```(bash|mswea_bash_command)\s*\n", reply.content)
    return str(fences[-1]) if fences else "other"


def gives_one_command(reply: str, call_opening: str | None) -> bool:
    """`call_opening` is given when the command should be a tool call."""
    if call_opening:
        return reply.count(call_opening) == 1
    return sum(1 for _ in BLOCK.finditer(reply)) == 1


def has_react_shape(reply: str, call_opening: str | None) -> bool:
    """Each part comes once, in order, with words in it, before any command."""
    words = BLOCK.split(reply.partition(call_opening)[0] if call_opening else reply)[0]
    parts = PARTS.search(words)
    is_once = all(words.count(label) == 1 for label in ("[Obs]", "[Thought]", "[Act]"))
    return parts is not None and is_once and all(part.strip() for part in parts.groups())
