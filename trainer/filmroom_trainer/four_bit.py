"""Loads a model in 4 bits, a mixture's experts included.

transformers keeps all of a layer's experts in one tensor, and its own 4-bit loader converts only linear layers. That
would leave 95% of a mixture at 16 bits. Here each such tensor is quantised as it is read, and is widened again only
while its layer runs.
"""

from typing import cast

import torch
from torch import Tensor
from transformers import BitsAndBytesConfig, PreTrainedModel
from transformers.integrations.bitsandbytes import Bnb4bitQuantize
from transformers.quantizers.auto import register_quantizer
from transformers.quantizers.quantizer_bnb_4bit import Bnb4BitHfQuantizer

METHOD = "bitsandbytes_with_experts"


def is_experts(name: str, parameter: Tensor) -> bool:
    return parameter.dim() == 3 and name.rpartition(".")[0].endswith("experts")


def four_bit_config(dtype: torch.dtype) -> BitsAndBytesConfig:
    config = BitsAndBytesConfig(
        load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_use_double_quant=True, bnb_4bit_compute_dtype=dtype
    )
    config.quant_method = METHOD  # type: ignore[assignment]
    return config


@register_quantizer(METHOD)
class _Quantizer(Bnb4BitHfQuantizer):
    def _process_model_before_weight_loading(self, model: PreTrainedModel, *given: object, **options: object) -> None:
        self.experts = {name: one.dtype for name, one in model.named_parameters() if is_experts(name, one)}
        self.scales: dict[str, dict[str, Tensor]] = {}
        super()._process_model_before_weight_loading(model, *given, **options)

    def param_needs_quantization(self, model: PreTrainedModel, param_name: str, **options: object) -> bool:
        return param_name in self.experts or super().param_needs_quantization(model, param_name, **options)

    def get_quantize_ops(self) -> Bnb4bitQuantize:
        return _Quantize(self)  # type: ignore[no-untyped-call]

    def _process_model_after_weight_loading(self, model: PreTrainedModel, **options: object) -> PreTrainedModel:
        from bitsandbytes.nn.parametrize import replace_parameter_4bit_prequantized

        for name, scales in self.scales.items():
            layer, _, own = name.rpartition(".")
            replace_parameter_4bit_prequantized(model.get_submodule(layer), own, scales, model.device)
        return cast(PreTrainedModel, super()._process_model_after_weight_loading(model, **options))


class _Quantize(Bnb4bitQuantize):
    def convert(  # type: ignore[override]
        self, input_dict: dict[str, Tensor | list[Tensor]], **options: object
    ) -> dict[str, Tensor]:
        # Here, since bitsandbytes is installed only on Linux.
        from bitsandbytes.functional import quantize_4bit

        quantizer: _Quantizer = self.hf_quantizer
        linear = {name: value for name, value in input_dict.items() if name not in quantizer.experts}
        converted: dict[str, Tensor] = super().convert(linear, **options)  # type: ignore[arg-type]
        for name in input_dict.keys() & quantizer.experts.keys():
            value = input_dict[name]
            weights = (value[0] if isinstance(value, list) else value).to(quantizer.experts[name]).contiguous()
            converted[name], state = quantize_4bit(weights, compress_statistics=True, quant_type="nf4")
            quantizer.scales[name] = state.as_dict()
        return converted
