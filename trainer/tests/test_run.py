import json
import os
import zipfile
from contextlib import redirect_stdout

import pytest
import torch
from gradients import finished, samples_of
from peft import PeftModel
from safetensors.torch import load_file
from tiny import SETTINGS, uneven_rows, write_bundle
from transformers import AutoModelForCausalLM, Qwen3MoeConfig

from filmroom_trainer import train
from filmroom_trainer.__main__ import explain
from filmroom_trainer.config import Settings
from filmroom_trainer.devices import Place
from filmroom_trainer.events import RunError
from filmroom_trainer.hub import without_weights
from filmroom_trainer.preflight import check_memory, needed_gib
from filmroom_trainer.stopping import Stopped, StopSignal


def test_the_adapter_learns_and_loads_in_plain_peft(model_folder, tmp_path):
    rows = uneven_rows(12)
    result = finished(write_bundle(tmp_path, model_folder, rows[:11], rows[11:], epochs=5))
    base, adapter = result["evaluation"]["base"], result["evaluation"]["adapter"]
    assert len(result["steps"]) == 10
    assert adapter["loss"] < base["loss"] - 0.1
    assert result["evaluation"]["replies"][0]["target"] == rows[11]["messages"][-1]["content"]

    plain = PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(model_folder), tmp_path / "output/adapter")
    [sample] = samples_of(rows[11:])
    [sequence] = sample.sequences
    tokens = sequence.ids.long()[None]
    for mask, name in ((sequence.trained, "loss"), (sequence.command, "commandLoss")):
        assert plain(tokens, labels=tokens.where(mask, -100)).loss.item() == pytest.approx(adapter[name], rel=1e-4)
    card = zipfile.ZipFile(tmp_path / "output/results.zip").read("adapter/README.md").decode()
    assert "--lora-modules filmroom-r1=./adapter" in card
    assert torch.__version__ in card


def test_a_run_stopped_inside_a_step_resumes_to_the_same_adapter(model_folder, tmp_path, monkeypatch):
    whole, broken = (
        write_bundle(tmp_path / name, model_folder, uneven_rows(5), accumulation=2, epochs=2, dropout=0.2)
        for name in ("whole", "broken")
    )
    finished(whole)
    stop, calls, step_backward = StopSignal(), [], train.step_backward

    def stop_in_third(*given):
        calls.append(step_backward(*given))
        return stop.request() if len(calls) == 3 else calls[-1]

    monkeypatch.setattr(train, "step_backward", stop_in_third)
    with pytest.raises(Stopped):
        finished(broken, stop)
    finished(broken)
    assert len(calls) == 3 + 4
    one, other = (load_file(bundle / "output/adapter/adapter_model.safetensors") for bundle in (whole, broken))
    torch.testing.assert_close(one, other, rtol=0, atol=0)


def test_a_run_whose_reader_dies_before_the_stop_arrives_still_saves(model_folder, tmp_path, monkeypatch):
    bundle = write_bundle(tmp_path, model_folder, uneven_rows(5), accumulation=1, checkpointEvery=100)
    reader, writer = os.pipe()
    stop, step_backward = StopSignal(), train.step_backward
    before_each_step = iter([lambda: os.close(reader), lambda: None, stop.request])

    def step(*given):
        next(before_each_step)()
        return step_backward(*given)

    monkeypatch.setattr(train, "step_backward", step)
    with os.fdopen(writer, "w") as pipe, redirect_stdout(pipe), pytest.raises(Stopped):
        finished(bundle, stop)
    assert len(torch.load(bundle / "output/checkpoint.pt")["steps"]) == 2


def test_a_failed_evaluation_costs_neither_the_adapter_nor_the_checkpoint(model_folder, tmp_path, monkeypatch):
    rows = uneven_rows(2)
    bundle = write_bundle(tmp_path, model_folder, rows, rows)
    with monkeypatch.context() as patch:
        patch.setattr("filmroom_trainer.run.evaluate", lambda *_: torch.empty(2**60, dtype=torch.uint8))
        first = finished(bundle)
    assert (first["evaluation"], first["notices"][0][:21]) == (None, "The evaluation failed")
    assert "adapter/adapter_model.safetensors" in zipfile.ZipFile(bundle / "output/results.zip").namelist()

    config = json.loads((bundle / "config.json").read_text())
    config["settings"]["evaluatedSamples"] = 1
    (bundle / "config.json").write_text(json.dumps(config))
    again = finished(bundle)
    assert (again["steps"], again["evaluation"]["samples"]) == (first["steps"], 1)


@pytest.mark.parametrize("clipped_at", [1e-3, 1e3])
def test_weights_scale_the_gradient_with_accumulation_1_clipped_or_not(model_folder, tmp_path, monkeypatch, clipped_at):
    norms = []

    def measure(optimizer):
        norms.append(float(torch.nn.utils.get_total_norm(one.grad for one in optimizer.param_groups[0]["params"])))

    monkeypatch.setattr(torch.optim.AdamW, "step", measure)
    rows = [{**uneven_rows(1)[0], "weight": weight} for weight in (0.5, 2)]
    result = finished(write_bundle(tmp_path, model_folder, rows, accumulation=1, maxGradNorm=clipped_at))
    assert max(norms) / min(norms) == pytest.approx(4, rel=1e-3)
    assert result["steps"][0]["loss"] == pytest.approx(result["steps"][1]["loss"])


def test_overlong_samples_are_refused_or_counted_and_never_cut(model_folder, tmp_path):
    rows = uneven_rows(4)
    [limit] = samples_of(rows)[2].lengths
    with pytest.raises(RunError, match="1 of 4 samples are over"):
        finished(write_bundle(tmp_path / "refused", model_folder, rows, maxTokens=limit))
    result = finished(write_bundle(tmp_path / "skipped", model_folder, rows, maxTokens=limit, overlong="skip"))
    assert (result["samples"], result["notices"][0][-14:]) == (3, "were left out.")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "nobody/nothing"}, "nobody/nothing could not be found"),
        ({"targetModules": ["qkv"]}, "no qkv to adapt. Choose targetModules among down_proj"),
        ({"rank": 0}, "settings.rank"),
    ],
)
def test_wrong_settings_are_explained(model_folder, tmp_path, settings, cause):
    with pytest.raises(RunError, match=cause):
        finished(write_bundle(tmp_path, train=uneven_rows(1), **{"model": model_folder, **settings}))


def test_changed_data_is_refused(model_folder, tmp_path):
    file = write_bundle(tmp_path, model_folder, uneven_rows(2)) / "data/train.jsonl"
    file.write_text(file.read_text().splitlines()[0])
    with pytest.raises(RunError, match="does not match its hash"):
        finished(tmp_path)


def test_memory_is_judged_from_shapes_and_running_out_is_explained():
    # The shapes of the paper's model, whose 30.5 billion weights take 57 GiB at 16 bits.
    shape = without_weights(Qwen3MoeConfig(num_hidden_layers=48, head_dim=128))
    needs = [
        needed_gib(shape, Settings.model_validate({**SETTINGS, "model": "m", "fourBit": bits}), torch.bfloat16, 1)
        for bits in (False, True)
    ]
    assert needs == pytest.approx([57, 16], abs=1)
    with pytest.raises(RunError, match="needs about 1,000,000"):
        check_memory(1e6, Place(torch.device("cpu"), torch.float32))
    with pytest.raises(RuntimeError) as failure:
        torch.empty(2**60, dtype=torch.uint8)
    assert "ran out of memory" in explain(failure.value)
