import re
from copy import deepcopy
from typing import cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from .config import Settings
from .devices import Place
from .events import RunError
from .four_bit import four_bit_config, is_experts
from .hub import model_class, read_model_config, without_weights
from .loss import check_head

ADAPTABLE = (torch.nn.Linear, torch.nn.Embedding, Conv1D)
# A mixture's experts have these names too.
MLP_LAYERS = {"gate_proj", "up_proj", "gate_up_proj", "down_proj"}


def load_model(settings: Settings, place: Place) -> PeftModel:
    config = read_model_config(settings.model)
    lora = plan_adapter(without_weights(config), settings)
    quantises = settings.four_bit and not hasattr(config, "quantization_config")
    base = model_class(config).from_pretrained(
        settings.model,
        dtype=place.dtype,
        device_map={"": place.device},
        trust_remote_code=False,
        **({"quantization_config": four_bit_config(place.dtype)} if quantises else {}),
    )
    for module in base.modules():
        # On some CPUs, bitsandbytes would repack a weight at its first evaluation, in a form with no backward pass.
        if hasattr(module, "support_avx512bf16_for_cpu"):
            module.support_avx512bf16_for_cpu = False  # type: ignore[assignment]
    # PEFT's prepare_model_for_kbit_training is left out: it would widen all that is not quantised to 32 bits.
    if settings.gradient_checkpointing:
        base.activation_checkpointing_enable()
    # Every process must start from the same adapter.
    torch.manual_seed(settings.seed)
    model = cast(PeftModel, get_peft_model(base, lora))
    check_head(model)
    return model


def plan_adapter(shape: PreTrainedModel, settings: Settings) -> LoraConfig:
    """Tries the adapter on `shape`, a model without weights, so that a wrong layer is found before the download."""
    lora = LoraConfig(
        task_type="CAUSAL_LM",
        r=settings.rank,
        lora_alpha=settings.alpha,  # type: ignore[arg-type]
        lora_dropout=settings.dropout,
        target_modules=_targets(shape, settings.target_modules),
    )
    try:
        get_peft_model(shape, deepcopy(lora), low_cpu_mem_usage=True)
    except ValueError as error:
        raise RunError(f"PEFT cannot adapt these targetModules. It said: {error}") from error
    return lora


def _targets(shape: PreTrainedModel, wanted: list[str]) -> list[str] | str:
    """Only the language model's layers, and no experts. A part that sees or hears has layers of the same names."""
    decoder = shape.get_decoder()
    paths = [name.split(".") for name, one in decoder.named_modules() if isinstance(one, ADAPTABLE)]
    names = {path[-1] for path in paths} | {"lm_head"}
    if missing := sorted(set(wanted) - names):
        raise RunError(
            f"The model has no {', '.join(missing)} to adapt. Choose targetModules among {', '.join(sorted(names))}."
        )
    targets = set(wanted)
    if any(is_experts(name, one) for name, one in decoder.named_parameters()):
        # PEFT would take a bare name to mean the experts too, also when it loads the adapter.
        shared = targets & MLP_LAYERS
        targets = targets - shared | {".".join(path[-2:]) for path in paths if path[-1] in shared}
    if decoder is shape.base_model:
        return sorted(targets)
    prefix = re.escape(next(name for name, one in shape.named_modules() if one is decoder))
    inside = rf"{prefix}\.(.*\.)?({'|'.join(map(re.escape, sorted(targets)))})"
    return f"{inside}|lm_head" if "lm_head" in targets else inside
