from typing import cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, BitsAndBytesConfig

from .config import Settings
from .devices import Place
from .events import RunError
from .loss import check_head


def load_model(settings: Settings, place: Place) -> PeftModel:
    base = AutoModelForCausalLM.from_pretrained(
        settings.model,
        dtype=place.dtype,
        device_map={"": place.device},
        attn_implementation="sdpa",
        trust_remote_code=False,
        **({"quantization_config": _four_bit(place)} if settings.four_bit else {}),
    )
    for module in base.modules():
        # On some CPUs, bitsandbytes would repack a weight at its first evaluation, in a form with no backward pass.
        if hasattr(module, "support_avx512bf16_for_cpu"):
            module.support_avx512bf16_for_cpu = False  # type: ignore[assignment]
    # PEFT's prepare_model_for_kbit_training is left out: it would widen all that is not quantised to 32 bits.
    if settings.gradient_checkpointing:
        base.gradient_checkpointing_enable({"use_reentrant": False})
    lora = LoraConfig(
        task_type="CAUSAL_LM",
        r=settings.rank,
        lora_alpha=settings.alpha,  # type: ignore[arg-type]
        lora_dropout=settings.dropout,
        target_modules=settings.target_modules,
    )
    names = {name.rpartition(".")[2] for name, _ in base.named_modules()}
    if missing := sorted(set(settings.target_modules) - names):
        linear = {name.rpartition(".")[2] for name, one in base.named_modules() if isinstance(one, torch.nn.Linear)}
        raise RunError(f"The model has no {', '.join(missing)}. Choose among {', '.join(sorted(linear))}.")
    # Every process must start from the same adapter.
    torch.manual_seed(settings.seed)
    model = cast(PeftModel, get_peft_model(base, lora))
    check_head(model)
    return model


def _four_bit(place: Place) -> BitsAndBytesConfig:
    return BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=place.dtype,
    )
