"""What a finished run leaves: a standard PEFT adapter with its card, and one archive to take home."""

import json
import platform
import zipfile
from importlib import metadata
from pathlib import Path

from .checkpoint import Step
from .config import Config, Data
from .evaluate import Evaluation
from .files import move_into_place, sync

LIBRARIES = ("torch", "transformers", "peft", "accelerate", "bitsandbytes")


class Result(Data):
    config: Config
    device: str
    versions: dict[str, str]
    serve: str
    served_tokens: int
    protocol: str
    notices: list[str]
    samples: int
    steps: list[Step]
    evaluation: Evaluation | None


def library_versions() -> dict[str, str]:
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    return {
        "python": platform.python_version(),
        **{name: installed[name] for name in LIBRARIES if name in installed},
    }


def write_results(output: Path, result: Result) -> None:
    (output / "adapter" / "README.md").write_text(_card(result), encoding="utf-8")
    (output / "result.json").write_text(result.model_dump_json(indent=2), encoding="utf-8")
    partial = output / "results.partial"
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in [output / "result.json", *sorted((output / "adapter").iterdir())]:
            sync(file)
            archive.write(file, file.relative_to(output))
    move_into_place(partial, output / "results.zip")


def _card(result: Result) -> str:
    config, evaluation = result.config, result.evaluation
    dataset = config.dataset
    lines = [
        "---",
        f"base_model: {json.dumps(config.settings.model)}",
        "library_name: peft",
        "pipeline_tag: text-generation",
        "tags: [lora]",
        "---\n",
        f"# filmroom-{config.run}\n",
        f"A LoRA adapter, trained by Filmroom for {len(result.steps):,} steps on {result.device}. Its dataset has "
        f"{result.samples:,} training samples, and is named under Settings with its hash. {' '.join(result.notices)}\n",
        f"## Serving\n\nFrom the folder that holds `adapter`:\n\n```sh\n{result.serve}\n```\n",
    ]
    if evaluation:
        lines += [
            f"## On {evaluation.samples:,} validation samples\n",
            f"| | Loss | Loss on commands | One command, of {len(evaluation.replies)} | ReAct shape |",
            "|---|---|---|---|---|",
        ]
        for name, scores in (("Base", evaluation.base), ("Adapter", evaluation.adapter)):
            on_commands = "none" if scores.command_loss is None else f"{scores.command_loss:.3f}"
            lines.append(
                f"| {name} | {scores.loss:.3f} | {on_commands} | {scores.one_command} | {scores.react_shape} |"
            )
    facts = {"dataset": dataset.model_dump(), "versions": result.versions, **config.settings.model_dump()}
    lines.append(f"\n## Settings\n\n```json\n{json.dumps(facts, indent=2)}\n```\n")
    return "\n".join(lines)
