import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from gradients import MEAN_WEIGHT, SHARED_COUNTS, loaded, samples_of, stepped, taken_gradient
from tiny import FORGETFUL, SHAPE, byte_tokenizer, reply, row, uneven_rows, user, write_model
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import Gemma2Config, GraniteConfig, LlamaConfig

from filmroom_trainer.events import RunError
from filmroom_trainer.loss import CHUNK
from filmroom_trainer.rows import Row
from filmroom_trainer.samples import encode
from filmroom_trainer.template import Template


def one_big_batch(model, samples):
    """The definition, from the model's own logits for a padded batch."""
    sequences = [sequence for sample in samples for sequence in sample.sequences]
    tokens = pad_sequence([one.ids.long() for one in sequences], batch_first=True)
    trained = pad_sequence([one.trained for one in sequences], batch_first=True)[:, 1:]
    present = pad_sequence([torch.ones(len(one.ids)) for one in sequences], batch_first=True)
    logits = model(input_ids=tokens, attention_mask=present, use_cache=False).logits[:, :-1]
    losses = cross_entropy(logits.transpose(1, 2), tokens[:, 1:], reduction="none")
    weights = torch.tensor([sample.weight for sample in samples])
    counts = [len(sample.sequences) for sample in samples]
    means = [own[mask].mean() for own, mask in zip(losses.split(counts), trained.split(counts), strict=True)]
    loss = (weights * torch.stack(means)).sum() / (len(samples) * MEAN_WEIGHT)
    loss.backward()
    return loss.item(), taken_gradient(model)


def assert_same(found, expected):
    assert found[0] == pytest.approx(expected[0], rel=1e-5)
    assert (found[1] - expected[1]).norm() < 1e-5 * expected[1].norm()


@pytest.mark.parametrize("count", [8, 3, 1])
def test_a_full_or_short_step_equals_one_big_batch(model_folder, count):
    model, place = loaded(model_folder)
    samples = samples_of(uneven_rows(count))
    assert_same(stepped(model, place, samples), one_big_batch(model, samples))


def test_a_divided_sample_keeps_one_weight_and_one_mean(model_folder):
    model, place = loaded(model_folder)
    template = Template(byte_tokenizer(template=FORGETFUL))
    samples = [encode([Row.model_validate(one)], template) for one in uneven_rows(4)]
    assert [len(sample.sequences) for sample in samples] == [1, 2, 1, 2]
    assert_same(stepped(model, place, samples), one_big_batch(model, samples))


def test_attention_is_given_no_mask_whose_size_is_the_square_of_a_sample(model_folder, monkeypatch):
    model, place = loaded(model_folder)
    attend, masks = torch.nn.functional.scaled_dot_product_attention, []

    def watched(*given, attn_mask, **options):
        masks.append(attn_mask)
        return attend(*given, attn_mask=attn_mask, **options)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", watched)
    stepped(model, place, samples_of(uneven_rows(1)))
    assert set(masks) == {None}


@pytest.mark.slow
def test_two_processes_equal_one_big_batch_even_if_one_has_no_sample(model_folder, tmp_path):
    here = Path(__file__).parent
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"]
    environment = {**os.environ, "PYTHONPATH": str(here.parent)}
    subprocess.run([*torchrun, here / "gradients.py", model_folder, tmp_path], check=True, env=environment)
    model, _ = loaded(model_folder)
    for count in SHARED_COUNTS:
        expected = one_big_batch(model, samples_of(uneven_rows(count)))
        for rank in (0, 1):
            assert_same(torch.load(tmp_path / f"{rank}.pt")[count], expected)


def test_changing_one_weight_changes_the_gradient_and_scaling_all_does_not(model_folder):
    model, place = loaded(model_folder)
    samples = samples_of(uneven_rows(4))
    before = stepped(model, place, samples)
    _, heavier = stepped(model, place, [*samples[:3], replace(samples[3], weight=1)])
    assert (heavier - before[1]).norm() > 0.05 * before[1].norm()
    assert_same(
        stepped(model, place, [replace(one, weight=7 * one.weight) for one in samples], 7 * MEAN_WEIGHT), before
    )


def test_a_sample_of_32000_tokens_projects_only_its_trained_ones_a_chunk_at_a_time(tmp_path):
    narrow = LlamaConfig(**{**SHAPE, "num_hidden_layers": 1, "num_attention_heads": 1, "head_dim": 8})
    model, place = loaded(write_model(tmp_path, narrow), gradientCheckpointing=False)
    [sample] = samples_of([row(user("x" * 31_400), reply("y" * 600, "ls"))])
    projected = []
    model.get_output_embeddings().register_forward_hook(lambda _, given, __: projected.append(len(given[0])))
    stepped(model, place, [sample])
    assert sample.lengths[0] > 32_000
    assert (sum(projected), max(projected)) == (sample.sequences[0].trained.sum(), CHUNK)


def test_capped_logits_are_followed_and_others_that_are_scaled_are_refused(tmp_path):
    model, place = loaded(write_model(tmp_path / "capped", Gemma2Config(**SHAPE, final_logit_softcapping=0.1)))
    samples = samples_of(uneven_rows(2))
    assert_same(stepped(model, place, samples), one_big_batch(model, samples))
    with pytest.raises(RunError, match="scales its logits"):
        loaded(write_model(tmp_path / "scaled", GraniteConfig(**SHAPE, logits_scaling=8)))
