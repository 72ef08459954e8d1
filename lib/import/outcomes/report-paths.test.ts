import { expect, test } from "vitest";
import { namesModel, withoutTask } from "./report-paths";

test.each([
  ["runs/a__b-1/a__b-1.traj.json", "runs/*/*.traj.json"],
  ["İş/A__B-1.json", "İş/*.json"],
  ["a__b-12/xa__b-1/a__b-1", "a__b-12/xa__b-1/*"],
  ["runs/all.jsonl", "runs/all.jsonl"],
])("a task's whole id in %s becomes a *", (file, pattern) => {
  expect(withoutTask(file, "a__b-1")).toBe(pattern);
});

test.each([
  ["ollama__qwen3:8b", "ollama/qwen3:8b", true],
  ["qwen3:8b.first.json", "ollama/qwen3:8b", true],
  ["ft:gpt-4.1:acme::x7", "ft:gpt-4.1:acme::x7", true],
  ["hosted_vllm____models__pupil (v2)", "hosted_vllm//models/pupil (v2)", true],
  ["ollama__qwen3:8b", "ollama/qwen3", false],
  ["ollama__qwen3:8b-tuned", "ollama/qwen3:8b", false],
])("whether %s names %s is %s", (text, model, names) => {
  expect(namesModel(text, model)).toBe(names);
});
