"""Tiny random models of the architectures that people train today."""

import pytest
import torch
import transformers
from bitsandbytes.functional import dequantize_4bit, quantize_4bit
from gradients import finished, loaded, samples_of, stepped
from peft import PeftModel
from safetensors.torch import load_file
from test_loss import one_big_batch
from tiny import SHAPE, uneven_rows, write_bundle, write_model

from filmroom_trainer.events import RunError
from filmroom_trainer.hub import model_class

VISION = {"depth": 1, "hidden_size": 32, "intermediate_size": 32, "num_heads": 2, "out_hidden_size": 64}
HYBRID = {
    **SHAPE,
    "layer_types": ["linear_attention", "full_attention"],
    **dict.fromkeys(["linear_key_head_dim", "linear_value_head_dim"], 32),
    **dict.fromkeys(["linear_num_key_heads", "linear_num_value_heads"], 2),
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 1, 1]},
}
EXPERTS = {"num_experts_per_tok": 2, "moe_intermediate_size": 64}
GEMMA = {
    **SHAPE,
    "layer_types": ["sliding_attention", "full_attention"],
    "sliding_window": 32,
    "global_head_dim": 32,
    "vocab_size_per_layer_input": 258,
    "hidden_size_per_layer_input": 64,
    "final_logit_softcapping": 30.0,
}
GEMMA_VISION = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "head_dim": 16}
CONFIGS = {
    "qwen3-moe": lambda: transformers.Qwen3MoeConfig(**SHAPE, **EXPERTS, num_experts=4),
    "qwen3.5": lambda: transformers.Qwen3_5Config(text_config=HYBRID, vision_config=VISION),
    "qwen3.5-moe": lambda: transformers.Qwen3_5MoeConfig(
        text_config={**HYBRID, **EXPERTS, "num_experts": 4, "shared_expert_intermediate_size": 64}, vision_config=VISION
    ),
    "gemma4": lambda: transformers.Gemma4Config(text_config=GEMMA, vision_config=GEMMA_VISION),
    "gemma4-moe": lambda: transformers.Gemma4Config(
        text_config={
            **GEMMA,
            "enable_moe_block": True,
            "num_experts": 4,
            "top_k_experts": 2,
            "moe_intermediate_size": 64,
        },
        vision_config=GEMMA_VISION,
    ),
    "nemotron": lambda: transformers.NemotronHConfig(
        **{name: value for name, value in SHAPE.items() if name != "num_hidden_layers"},
        **EXPERTS,
        layers_block_type=["mamba", "attention", "moe"],
        mamba_num_heads=4,
        mamba_head_dim=16,
        n_groups=1,
        ssm_state_size=16,
        chunk_size=16,
        n_routed_experts=4,
        moe_shared_expert_intermediate_size=64,
    ),
}
FOUR_BIT = {"fourBit": True, "precision": "bf16"}
MLP = ["gate_proj", "up_proj", "down_proj"]


def glm():
    """Its attention has no q_proj, k_proj or v_proj, so it cannot take the other tests' settings."""
    return transformers.Glm4MoeLiteConfig(
        **{name: value for name, value in SHAPE.items() if name not in {"head_dim", "num_key_value_heads"}},
        **EXPERTS,
        **dict.fromkeys(["kv_lora_rank", "q_lora_rank"], 64),
        **dict.fromkeys(["qk_rope_head_dim", "qk_nope_head_dim"], 16),
        num_key_value_heads=2,
        v_head_dim=32,
        n_routed_experts=4,
    )


@pytest.mark.parametrize("name", CONFIGS)
def test_the_gradient_is_that_of_the_models_own_logits(name, tmp_path):
    model, place = loaded(write_model(tmp_path, CONFIGS[name]()))
    samples = samples_of(uneven_rows(2))
    (loss, gradient), (expected_loss, expected) = stepped(model, place, samples), one_big_batch(model, samples)
    assert loss == pytest.approx(expected_loss, rel=1e-4)
    assert (gradient - expected).norm() < 1e-3 * expected.norm()


@pytest.mark.slow
@pytest.mark.parametrize("name", CONFIGS)
def test_it_learns_in_four_bits(name, tmp_path):
    folder, rows = write_model(tmp_path / "model", CONFIGS[name]()), uneven_rows(2)
    result = finished(write_bundle(tmp_path, folder, rows, rows, epochs=8, **FOUR_BIT))
    assert result["evaluation"]["adapter"]["loss"] < result["evaluation"]["base"]["loss"] - 0.1


@pytest.mark.parametrize("name", ["qwen3-moe", "qwen3.5-moe", "gemma4-moe", "nemotron"])
def test_experts_are_held_in_four_bits_and_widened_to_their_own_values(name, tmp_path):
    folder = write_model(tmp_path, CONFIGS[name]())
    (plain, _), (quantised, _) = loaded(folder, precision="bf16"), loaded(folder, **FOUR_BIT)
    experts = {path: one for path, one in plain.named_parameters() if ".experts." in path}
    stored = [one for path, one in quantised.named_parameters() if ".experts." in path]
    assert sum(one.nbytes for one in stored) == sum(one.nbytes for one in experts.values()) / 4 > 0
    for path, weights in experts.items():
        layer, _, own = path.rpartition(".")
        expected = dequantize_4bit(*quantize_4bit(weights.data, compress_statistics=True, quant_type="nf4"))
        torch.testing.assert_close(getattr(quantised.get_submodule(layer), own), expected, rtol=0, atol=0)


@pytest.mark.parametrize("name", ["qwen3.5", "gemma4"])
def test_an_adapter_for_a_model_that_sees_is_named_as_its_checkpoint_and_leaves_vision_alone(name, tmp_path):
    folder = write_model(tmp_path / "model", CONFIGS[name]())
    finished(write_bundle(tmp_path, folder, uneven_rows(1)))
    adapter = load_file(tmp_path / "output/adapter/adapter_model.safetensors")
    adapted = {path.removeprefix("base_model.model.").partition(".lora_")[0] + ".weight" for path in adapter}
    checkpoint = load_file(tmp_path / "model/model.safetensors")
    assert set() < adapted <= {path for path in checkpoint if path.startswith("model.language_model.")}


@pytest.mark.parametrize("four_bit", [True, False])
@pytest.mark.parametrize(
    ("config", "targets"),
    [
        (CONFIGS["qwen3.5-moe"], MLP),
        (CONFIGS["gemma4-moe"], [*MLP, "lm_head"]),
        (CONFIGS["nemotron"], ["up_proj", "down_proj"]),
        (glm, ["q_a_proj", "q_b_proj", "kv_a_proj_with_mqa", "o_proj", *MLP]),
    ],
    ids=["qwen3.5-moe", "gemma4-moe", "nemotron", "glm"],
)
def test_a_mixtures_own_mlps_are_adapted_and_not_its_experts(config, targets, four_bit, tmp_path):
    folder = write_model(tmp_path / "model", config())
    model, place = loaded(folder, targetModules=targets, dropout=0.05, **(FOUR_BIT if four_bit else {}))
    stepped(model, place, samples_of(uneven_rows(1)))
    trained = {path: one for path, one in model.named_parameters() if one.requires_grad}
    assert {path.split(".")[-4] for path in trained} == set(targets)
    assert not any(".experts." in path for path in trained)

    model.save_pretrained(tmp_path / "adapter", save_embedding_layers=False)
    again = PeftModel.from_pretrained(model_class(config()).from_pretrained(folder), tmp_path / "adapter")
    torch.testing.assert_close({path: one for path, one in again.named_parameters() if ".lora_" in path}, trained)


@pytest.mark.parametrize(
    ("config", "target", "complaint"),
    [
        (glm, "q_proj", "no q_proj to adapt.*q_a_proj"),
        (CONFIGS["qwen3-moe"], "down_proj", "no down_proj to adapt"),
        (CONFIGS["qwen3-moe"], "gate", "no gate to adapt"),
        (CONFIGS["qwen3.5"], "mlp", "no mlp to adapt"),
        (CONFIGS["nemotron"], "out_proj", "PEFT cannot adapt.*out_proj"),
    ],
)
def test_a_layer_that_cannot_be_adapted_is_refused_before_any_weights_are_read(config, target, complaint, tmp_path):
    config().save_pretrained(tmp_path)
    with pytest.raises(RunError, match=complaint):
        loaded(str(tmp_path), targetModules=[target], **FOUR_BIT)


def test_a_checkpoint_that_is_already_in_four_bits_trains(model_folder, tmp_path):
    folder, rows = write_model(tmp_path / "model"), uneven_rows(2)
    four_bits = transformers.BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4")
    transformers.AutoModelForCausalLM.from_pretrained(model_folder, quantization_config=four_bits).save_pretrained(
        folder
    )
    result = finished(write_bundle(tmp_path, folder, rows, rows, epochs=8, **FOUR_BIT))
    assert result["evaluation"]["adapter"]["loss"] < result["evaluation"]["base"]["loss"] - 0.1
