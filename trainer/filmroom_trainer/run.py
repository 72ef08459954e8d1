"""One run, from its preflight to its results."""

import traceback
from pathlib import Path
from statistics import mode

from . import preflight
from .config import Config
from .devices import take_place
from .evaluate import evaluate
from .events import emit, phase
from .hub import read_model_config, read_tokenizer, without_weights
from .model import load_model
from .results import Result, library_versions, write_results
from .rows import read_rows, verify
from .serving import plan_serving
from .stopping import StopSignal
from .template import Template
from .train import train


def run(config: Config, data: Path, output: Path, stop: StopSignal) -> None:
    settings = config.settings
    phase("Checking the dataset and the machine")
    verify(data, config.dataset.content_hash)
    place = take_place(settings)
    shape = without_weights(read_model_config(settings.model))
    template = Template(read_tokenizer(settings.model))
    limit = preflight.context_length(shape.config, settings.max_tokens)
    training, validation = (preflight.fit(read_rows(data, split), template, limit) for split in ("train", "validation"))
    notices = preflight.check_lengths(training, validation, settings, limit)
    longest = max(max(sample.lengths) for sample in training.samples)
    preflight.check_memory(preflight.needed_gib(shape, settings, place.dtype, longest), place)
    emit("notices", notices=notices)

    phase("Loading the model")
    model = load_model(settings, place)
    phase("Training")
    steps = train(config, model, training.samples, place, output / "checkpoint.pt", stop)
    place.leave()
    if place.rank > 0:
        return

    model.save_pretrained(str(output / "adapter"), save_embedding_layers=False)
    try:
        evaluation = evaluate(model, template, validation.samples, settings)
    except (RuntimeError, MemoryError) as error:
        # Generating can run out of memory where training did not, and that must not cost the adapter.
        traceback.print_exc()
        evaluation = None
        notices.append(f"The evaluation failed, and the log has the rest: {error!s:.200}")
    serving = plan_serving(config, shape, template, longest, place.card_gib)
    result = Result(
        config=config,
        device=f"{place.processes} x {place.name}" if place.processes > 1 else place.name,
        versions=library_versions(),
        serve=serving.command,
        served_tokens=serving.tokens,
        protocol=mode(sample.protocol for sample in training.samples),
        notices=notices + serving.notices,
        samples=len(training.samples),
        steps=steps,
        evaluation=evaluation,
    )
    write_results(output, result)
