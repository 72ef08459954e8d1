"""Plays a CodeClash config that Filmroom wrote. Run it with CodeClash's Python: `python play.py CONFIG LOGS`.

It is `codeclash run CONFIG -o LOGS`, with what a config cannot say. CodeClash and its libraries are imported late,
since importing them changes the environment.
"""

import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

# Filmroom shows the rest of this line as the job's error.
FAILURE = "The tournament stopped: "
# LiteLLM knows only some of the ways in which servers say this.
OVERFLOW = re.compile(r"context.?(length|window|size)|maximum model length|max_model_len|prompt is too long", re.I)
HOURS_PER_ROUND = 3
NO_KEY = "none"


class CannotPlayError(Exception):
    pass


@dataclass(frozen=True, repr=False)
class Keys:
    student: str
    opponent: str


def take_keys() -> Keys:
    """Removes them from the environment, where LiteLLM would find one for any server."""
    student, earlier, opponent = (
        os.environ.pop(name, "").strip() for name in ("VLLM_API_KEY", "HOSTED_VLLM_API_KEY", "OPPONENT_API_KEY")
    )
    return Keys(student or earlier, opponent)


def load_codeclash() -> Any:
    """Importing CodeClash puts its .env over the environment, blank values and all. LiteLLM reads it again."""
    given = {name: value for name, value in os.environ.items() if value}
    app = import_module("codeclash.cli.app").app
    import_module("litellm")
    os.environ.update(given)
    take_keys()
    for name, value in list(os.environ.items()):
        if name == "GITHUB_TOKEN" or (name.endswith("_API_KEY") and not value):
            del os.environ[name]
    return app


def require_priced(model: dict[str, Any]) -> None:
    """The agent would otherwise find out after a call that was paid for, and end the tournament."""
    litellm, name = import_module("litellm"), model["model_name"]
    # This registers CodeClash's own prices.
    import_module("minisweagent.models").get_model(config=model)
    # The agent prices its calls with this module, and LiteLLM 1.115 does not load it by itself.
    calculator = import_module("litellm.cost_calculator")
    usage = {"prompt_tokens": 1000, "completion_tokens": 1000, "total_tokens": 2000}
    try:
        price = calculator.completion_cost(litellm.ModelResponse(model=name, usage=usage), model=name)
    except Exception:
        price = 0
    if price <= 0:
        raise CannotPlayError(
            f"LiteLLM has no price for {name}, so no cost limit could hold. Check the name, or add its price to "
            "CodeClash's configs/mini/litellm_custom_model_config.yaml. For a server of your own, give its address."
        )
    # Other credentials, such as a cloud's, need not be in the environment.
    missing = litellm.validate_environment(model=name)["missing_keys"]
    if missing and all(variable.endswith("_API_KEY") for variable in missing):
        raise CannotPlayError(f"{name} needs {' or '.join(missing)} in the environment.")


def completing(complete: Callable[..., Any], config: dict[str, Any], keys: Keys) -> Callable[..., Any]:
    """Adds each server's key to the request alone, since CodeClash copies a model's settings into its container."""
    student_address = config["players"][0]["config"]["model"]["model_kwargs"]["api_base"]
    tools = config.get("filmroom", {}).get("tools")

    def completion(**request: Any) -> Any:
        if address := request.get("api_base"):
            request["api_key"] = (keys.student if address == student_address else keys.opponent) or NO_KEY
            # It only asks the server to cut the prompt's start, which holds the task. Here an overflow ends the edit.
            request.pop("extra_body", None)
        if tools and "tools" in request:
            request["tools"] = json.loads(tools)
        return complete(**request)

    return completion


def end_edits_on_overflow() -> None:
    """The player's edits so far are then played, as after its last step."""
    refusal = import_module("litellm").BadRequestError
    limits_exceeded = import_module("minisweagent.exceptions").LimitsExceeded
    agent_class = import_module("codeclash.agents.minisweagent").ClashAgent
    # A refused request would be sent again for an hour and a half.
    import_module("minisweagent.models.litellm_model").LitellmModel.abort_exceptions.append(refusal)
    query = agent_class.query

    def query_within_context(agent: Any) -> Any:
        try:
            return query(agent)
        except refusal as error:
            # If the task alone does not fit, no round could be played.
            if agent.n_calls <= 1 or not OVERFLOW.search(str(error)):
                raise
            extra = {"exit_status": "ContextWindowExceeded", "submission": ""}
            raise limits_exceeded({"role": "exit", "content": extra["exit_status"], "extra": extra}) from None

    agent_class.query = query_within_context


def manage_containers(rounds: int) -> list[Any]:
    """CodeClash gives each GITHUB_TOKEN, and ends it after ten hours. The list gains each one that is started."""
    container_class = import_module("codeclash.utils.environment").ClashDockerEnvironment
    start = container_class.__init__
    started: list[Any] = []

    def start_for_tournament(container: Any, **settings: Any) -> None:
        # Any later import can load the .env file again, so a clean environment is not enough.
        variables = {name: value for name, value in settings.get("env", {}).items() if name != "GITHUB_TOKEN"}
        start(container, **{**settings, "env": variables, "container_timeout": f"{10 + HOURS_PER_ROUND * rounds}h"})
        started.append(container)

    container_class.__init__ = start_for_tournament
    return started


def play(config_file: Path, logs: Path, keys: Keys) -> None:
    app = load_codeclash()
    config = import_module("yaml").safe_load(config_file.read_text(encoding="utf-8"))
    for player in config["players"]:
        if "api_base" not in player["config"]["model"]["model_kwargs"]:
            require_priced(player["config"]["model"])
    litellm: Any = import_module("litellm")
    litellm.completion = completing(litellm.completion, config, keys)
    end_edits_on_overflow()
    containers = manage_containers(config["tournament"]["rounds"])

    def remove_containers() -> None:
        while containers:
            containers.pop().cleanup()

    def interrupt(*_: object) -> None:
        # CodeClash would wait for its players, who would go on spending.
        remove_containers()
        os._exit(130)

    signal.signal(signal.SIGINT, interrupt)
    # Some arenas' images copy files from there.
    os.chdir(import_module("codeclash").REPO_DIR)
    try:
        app(["run", str(config_file), "-o", str(logs)], standalone_mode=False)
    finally:
        remove_containers()


def summary(error: BaseException) -> str:
    """One line. CodeClash wraps a player's error, and a failed build has its cause at the end."""
    text = " ".join(str(error).split(" and exception: Traceback")[0].split())
    if isinstance(error, CannotPlayError):
        return text
    return f"{type(error).__name__}: {text if len(text) <= 600 else f'{text[:200]} … {text[-400:]}'}"


def main(arguments: list[str]) -> int:
    if len(arguments) != 2:
        print("Usage: python play.py CONFIG LOGS", file=sys.stderr)
        return 2
    config_file, logs = (Path(argument).resolve() for argument in arguments)
    try:
        play(config_file, logs, take_keys())
    except Exception as error:
        if not isinstance(error, CannotPlayError):
            traceback.print_exc()
        print(f"\n{FAILURE}{summary(error)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
