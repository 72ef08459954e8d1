import hashlib
from contextlib import nullcontext
from typing import NamedTuple, cast

import torch
from peft import PeftModel
from transformers import GenerationConfig, GenerationMixin

from .config import Data, Settings
from .events import phase
from .loss import token_losses
from .protocol import gives_one_command, has_react_shape
from .samples import Sample
from .template import Template


class Scores(Data):
    loss: float
    command_loss: float | None
    one_command: int
    react_shape: int
    unfinished: int


class Replies(Data):
    trajectory: str
    turn: int
    target: str
    base: str
    adapter: str


class Evaluation(Data):
    samples: int
    command_tokens: int
    base: Scores
    adapter: Scores
    replies: list[Replies]


class _Generated(NamedTuple):
    text: str
    is_finished: bool
    call_opening: str | None


@torch.no_grad()
def evaluate(model: PeftModel, template: Template, validation: list[Sample], settings: Settings) -> Evaluation | None:
    # By a hash of what a matched control shares, so that both are judged on the same samples.
    chosen = sorted(validation, key=lambda sample: hashlib.sha256(str(sample.meta).encode()).digest())
    samples = chosen[: settings.evaluated_samples]
    if not samples:
        return None
    asked = samples[: settings.generated_replies]
    model.eval()

    def judge(name: str) -> tuple[Scores, list[_Generated]]:
        generated = []
        with model.disable_adapter() if name == "base" else nullcontext():
            for number, sample in enumerate(asked, 1):
                phase(f"Evaluating the {name}: reply {number} of {len(asked)}")
                generated.append(_generate(model, template, sample, settings.max_reply_tokens))
            phase(f"Evaluating the {name}: loss")
            return _scores(model, samples, generated), generated

    (base, of_base), (adapter, of_adapter) = judge("base"), judge("adapter")
    replies = [
        Replies(
            trajectory=sample.meta.trajectory,
            turn=sample.last_turn,
            target=_decode(template, sample.sequences[-1].ids[sample.last_reply_at : -1].tolist()),
            base=one.text,
            adapter=other.text,
        )
        for sample, one, other in zip(asked, of_base, of_adapter, strict=True)
    ]
    command_tokens = sum(int(sequence.command.sum()) for sample in samples for sequence in sample.sequences)
    return Evaluation(samples=len(samples), command_tokens=command_tokens, base=base, adapter=adapter, replies=replies)


def _scores(model: PeftModel, samples: list[Sample], generated: list[_Generated]) -> Scores:
    pairs = [(sample, torch.cat([token_losses(model, one) for one in sample.sequences]).cpu()) for sample in samples]
    weighted = sum(sample.weight * float(losses.mean()) for sample, losses in pairs)
    on_commands = torch.cat(
        [losses[torch.cat([one.command[one.trained] for one in sample.sequences])] for sample, losses in pairs]
    )
    return Scores(
        loss=weighted / sum(sample.weight for sample in samples),
        command_loss=float(on_commands.mean()) if len(on_commands) else None,
        one_command=sum(one.is_finished and gives_one_command(one.text, one.call_opening) for one in generated),
        react_shape=sum(has_react_shape(one.text, one.call_opening) for one in generated),
        unfinished=sum(not one.is_finished for one in generated),
    )


def _generate(model: PeftModel, template: Template, sample: Sample, most: int) -> _Generated:
    ids = sample.sequences[-1].ids
    prompt = ids[None, : sample.last_reply_at].to(model.device, torch.long)
    # A sample ends on its end-of-turn token.
    end = int(ids[-1])
    greedy = GenerationConfig(max_new_tokens=most, do_sample=False, eos_token_id=end, pad_token_id=end)
    # Otherwise the sampling settings that came with the model would fill in.
    cast(GenerationMixin, model.get_base_model()).generation_config = greedy
    tokens = model.generate(input_ids=prompt, attention_mask=torch.ones_like(prompt))[0, prompt.shape[1] :].tolist()
    is_finished = tokens[-1] == end
    text = _decode(template, tokens[:-1] if is_finished else tokens)
    return _Generated(text, is_finished, template.call_opening if sample.calls_tools else None)


def _decode(template: Template, tokens: list[int]) -> str:
    return str(template.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))
