"""play.py, against small stand-ins for the parts of CodeClash, its agent and LiteLLM that it touches."""

import json
import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest

import play

STUDENT = "http://127.0.0.1:8000/v1"
OTHER = "http://127.0.0.1:9000/v1"


class RefusalError(Exception):
    pass


class LimitsError(Exception):
    pass


class Stage:
    """`during` is called in place of the tournament."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.dotenv, self.price, self.missing = folder, {}, 0.01, []
        stage = self

        class Container:
            def __init__(self, **settings):
                self.settings, self.removed = settings, False

            def cleanup(self):
                self.removed = True

        class Agent:
            def __init__(self, n_calls, error):
                self.n_calls, self.error = n_calls, error

            def query(self):
                raise self.error

        def app(arguments, standalone_mode):
            stage.arguments = arguments
            stage.seen = stage.during()

        self.Container, self.Agent, self.arguments, self.aborting = Container, Agent, None, []
        self.litellm = SimpleNamespace(
            completion=lambda **request: request,
            BadRequestError=RefusalError,
            ModelResponse=dict,
            validate_environment=lambda model: {"missing_keys": self.missing},
        )
        modules = {
            "codeclash": SimpleNamespace(REPO_DIR=folder / "checkout"),
            "codeclash.cli.app": SimpleNamespace(app=app),
            "codeclash.agents.minisweagent": SimpleNamespace(ClashAgent=Agent),
            "codeclash.utils.environment": SimpleNamespace(ClashDockerEnvironment=Container),
            "litellm": self.litellm,
            "litellm.cost_calculator": SimpleNamespace(completion_cost=lambda *_, **__: self.price),
            "minisweagent.exceptions": SimpleNamespace(LimitsExceeded=LimitsError),
            "minisweagent.models": SimpleNamespace(get_model=lambda config: None),
            "minisweagent.models.litellm_model": SimpleNamespace(
                LitellmModel=SimpleNamespace(abort_exceptions=self.aborting)
            ),
            "yaml": SimpleNamespace(safe_load=json.loads),
        }

        imported = set()

        def import_module(name):
            if name == "codeclash.cli.app":
                os.environ.update(self.dotenv)
            if name == "litellm" and name not in imported:
                os.environ.update({**self.dotenv, **os.environ})
            imported.add(name)
            return modules[name]

        (folder / "checkout").mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setattr(os, "environ", {})
        monkeypatch.setattr(play, "import_module", import_module)
        monkeypatch.setattr(signal, "signal", lambda _, handler: setattr(self, "interrupt", handler))

    def play(self, during=lambda: None, opponent=OTHER, **more):
        self.during = during
        models = [
            {"model_name": "maker/m", "model_kwargs": {"api_base": at} if at else {}} for at in (STUDENT, opponent)
        ]
        config = {"tournament": {"rounds": 15}, "players": [{"config": {"model": one}} for one in models], **more}
        Path("config.yaml").write_text(json.dumps(config))
        return play.main(["config.yaml", "logs"])


@pytest.fixture
def stage(tmp_path, monkeypatch):
    return Stage(tmp_path, monkeypatch)


def test_the_dotenv_file_gives_keys_but_no_github_token_and_blanks_nothing(stage):
    os.environ.clear()
    os.environ.update(ANTHROPIC_API_KEY="mine", VLLM_API_KEY="s", GITHUB_TOKEN="mine")
    stage.dotenv = {"GITHUB_TOKEN": "t", "ANTHROPIC_API_KEY": "", "XAI_API_KEY": "x", "HOSTED_VLLM_API_KEY": "h"}
    assert stage.play(lambda: dict(os.environ)) == 0
    assert stage.seen == {"ANTHROPIC_API_KEY": "mine", "XAI_API_KEY": "x"}


@pytest.mark.parametrize(
    ("variables", "sent"),
    [
        ({"VLLM_API_KEY": "s\n", "OPPONENT_API_KEY": "o"}, ["s", "o", None]),
        ({"HOSTED_VLLM_API_KEY": "s"}, ["s", "none", None]),
    ],
)
def test_each_server_gets_only_its_own_key(stage, variables, sent):
    os.environ.update(variables)
    stage.play(lambda: [stage.litellm.completion(api_base=at).get("api_key") for at in (STUDENT, OTHER, None)])
    assert stage.seen == sent


def test_requests_have_the_trained_tools_and_their_whole_prompt(stage):
    def ask():
        cutting = {"truncate_prompt_tokens": 9}
        return [
            stage.litellm.completion(api_base=STUDENT, tools=["own"], extra_body=cutting),
            stage.litellm.completion(),
        ]

    stage.play(ask, filmroom={"tools": '["trained"]'})
    assert stage.seen == [{"api_base": STUDENT, "api_key": "none", "tools": ["trained"]}, {}]


@pytest.mark.parametrize(
    ("n_calls", "message", "raised"),
    [
        (5, "This model's maximum context length is 4096 tokens", LimitsError),
        (5, "The decoder prompt is longer than the maximum model length", LimitsError),
        (1, "This model's maximum context length is 4096 tokens", RefusalError),
        (5, "auto tool choice is not enabled", RefusalError),
    ],
)
def test_an_overflow_ends_only_the_edit_and_no_refusal_is_retried(stage, n_calls, message, raised):
    stage.play()
    with pytest.raises(raised):
        stage.Agent(n_calls, RefusalError(message)).query()
    assert stage.aborting == [RefusalError]


@pytest.mark.parametrize(
    ("price", "missing", "cause"),
    [(0, [], "LiteLLM has no price for maker/m"), (1, ["MAKER_API_KEY"], "maker/m needs MAKER_API_KEY")],
)
def test_a_hosted_opponent_is_checked_before_anything_starts(stage, capsys, price, missing, cause):
    stage.price, stage.missing = price, missing
    assert (stage.play(opponent=None), stage.arguments) == (1, None)
    assert f"The tournament stopped: {cause}" in capsys.readouterr().err


def test_it_runs_in_codeclashs_folder_with_containers_that_outlast_the_rounds_and_are_then_removed(stage):
    assert stage.play(lambda: (Path.cwd(), stage.Container(container_timeout="10h")), opponent=None) == 0
    folder, container = stage.seen
    assert (folder.name, container.settings["container_timeout"], container.removed) == ("checkout", "55h", True)
    assert stage.arguments == ["run", str(stage.folder / "config.yaml"), "-o", str(stage.folder / "logs")]


def test_no_container_gets_a_github_token_however_it_came_back(stage):
    stage.play(lambda: stage.Container(env={"GITHUB_TOKEN": "t", "PAGER": "cat"}))
    assert stage.seen.settings["env"] == {"PAGER": "cat"}


def test_an_interrupt_removes_the_containers_and_waits_for_no_player(stage, monkeypatch):
    ended = []

    def interrupted():
        container = stage.Container()
        monkeypatch.setattr(os, "_exit", lambda status: ended.append((status, container.removed)))
        stage.interrupt()

    stage.play(interrupted)
    assert ended == [(130, True)]


def test_the_last_line_has_the_cause_of_a_long_error(stage, capsys):
    def build():
        raise RuntimeError("Failed to build:\n" + "step\n" * 500 + "no space left")

    assert stage.play(build) == 1
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("The tournament stopped: RuntimeError: Failed to build:")
    assert last.endswith("no space left")
    assert len(last) < 700
