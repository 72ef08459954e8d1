"""Cross-entropy on trained tokens alone. Logits for all 32,000 positions would take 18 GiB a copy."""

from collections.abc import Sequence

import torch
from peft import PeftModel
from torch import Tensor
from torch.nn.functional import cross_entropy

from .devices import Place
from .events import RunError
from .samples import Sample, Tokens

CHUNK = 256


def token_losses(model: PeftModel, sequence: Tokens, backward_scale: float | None = None) -> Tensor:
    """With `backward_scale`, this also adds the gradient of that multiple of their sum."""
    tokens = sequence.ids.to(model.device, torch.long)
    positions = sequence.trained.nonzero().squeeze(1).to(model.device)
    # Each token is predicted from the position before it.
    states = _states(model, tokens[:-1])[positions - 1]
    losses, gradients = [], []
    for chunk, targets in zip(states.detach().split(CHUNK), tokens[positions].split(CHUNK), strict=True):
        chunk.requires_grad_(backward_scale is not None)
        loss = cross_entropy(_logits(model, chunk), targets, reduction="none")
        losses.append(loss.detach())
        if backward_scale is not None:
            # At once, so that this chunk's logits are neither kept nor made again.
            (loss.sum() * backward_scale).backward()
            assert chunk.grad is not None
            gradients.append(chunk.grad)
    if backward_scale is not None and states.requires_grad:
        states.backward(torch.cat(gradients))
    return torch.cat(losses)


def sample_backward(model: PeftModel, sample: Sample, share: float, seed: int) -> Tensor:
    """Adds the gradient of `share` times the sample's mean loss, and gives that product."""
    # Dropout then depends on neither the process that has the sample nor a restart.
    torch.manual_seed(seed)
    scale = share / sum(int(sequence.trained.sum()) for sequence in sample.sequences)
    return torch.cat([token_losses(model, sequence, scale) for sequence in sample.sequences]).sum() * scale


def step_backward(
    model: PeftModel, samples: Sequence[Sample], mean_weight: float, place: Place, seed: int = 0
) -> float:
    """Leaves the gradient of sum(w * loss) / (n * mean_weight) in every process, and gives that value.

    `mean_weight` is the whole training split's. The step's own would cancel the weight of a lone sample.
    """
    total = len(samples) * mean_weight
    loss = torch.zeros((), device=place.device)
    for at in range(place.rank, len(samples), place.processes):
        loss += sample_backward(model, samples[at], samples[at].weight / total, seed + at)
    if place.processes > 1:
        parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
        # A process has no gradient if a short last step gave it no sample, or no token went to an expert.
        own = [(torch.zeros_like(one) if one.grad is None else one.grad).flatten() for one in parameters]
        summed = place.sum_across(torch.cat(own)).split([one.numel() for one in parameters])
        for parameter, gradient in zip(parameters, summed, strict=True):
            parameter.grad = gradient.view_as(parameter)
    return float(place.sum_across(loss))


@torch.no_grad()
def check_head(model: PeftModel) -> None:
    """Some architectures do more to their logits than `_logits` knows of, and would get a wrong loss."""
    model.eval()
    tokens = torch.arange(1, 9, device=model.device)
    own = model(input_ids=tokens[None], use_cache=False).logits[0].float()
    if (own - _logits(model, _states(model, tokens))).norm() > 0.02 * own.norm():
        raise RunError("This model scales its logits in a way that the trainer does not know. Choose another.")


def _states(model: PeftModel, tokens: Tensor) -> Tensor:
    # With no mask, transformers suspects packed samples and builds a tokens-by-tokens one. That is the lesser cost
    # only at 32 bits on a GPU, where no fused kernel takes grouped heads.
    is_fused = model.device.type != "cuda" or model.dtype != torch.float32
    mask = torch.ones_like(tokens)[None] if is_fused else None
    states: Tensor = model.get_decoder()(tokens[None], attention_mask=mask, use_cache=False).last_hidden_state[0]
    return states


def _logits(model: PeftModel, states: Tensor) -> Tensor:
    logits: Tensor = model.get_output_embeddings()(states).float()
    cap = getattr(model.config.get_text_config(), "final_logit_softcapping", None)
    return torch.tanh(logits / cap) * float(cap) if cap else logits
