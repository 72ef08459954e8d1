import re
from typing import cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import PreTrainedModel

from .config import Settings
from .devices import Place
from .events import RunError
from .four_bit import four_bit_config
from .hub import model_class, read_model_config
from .loss import check_head


def load_model(settings: Settings, place: Place) -> PeftModel:
    config = read_model_config(settings.model)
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
    lora = LoraConfig(
        task_type="CAUSAL_LM",
        r=settings.rank,
        lora_alpha=settings.alpha,  # type: ignore[arg-type]
        lora_dropout=settings.dropout,
        target_modules=lora_targets(base, settings.target_modules),
    )
    # Every process must start from the same adapter.
    torch.manual_seed(settings.seed)
    model = cast(PeftModel, get_peft_model(base, lora))
    check_head(model)
    return model


def lora_targets(base: PreTrainedModel, wanted: list[str]) -> list[str] | str:
    """Only the language model's layers. One that also sees or hears has others of the same names."""
    decoder = base.get_decoder()
    linear = {name.rpartition(".")[2] for name, one in decoder.named_modules() if isinstance(one, torch.nn.Linear)}
    names = {name.rpartition(".")[2] for name, _ in decoder.named_modules()} | {"lm_head"}
    if missing := sorted(set(wanted) - names):
        raise RunError(f"The model has no {', '.join(missing)}. Choose among {', '.join(sorted(linear))}.")
    if decoder is base.base_model:
        return wanted
    path = next(name for name, one in base.named_modules() if one is decoder)
    return rf"{re.escape(path)}\.(.*\.)?({'|'.join(wanted)})"
