import { Template } from "@huggingface/jinja";
import { expect, test } from "vitest";
import { harmlessTemplate, templateOf, withOutputCut } from "./templates";

test.each(["{{ 7 * 7 }}", "{% raw %} {# note", "{{{ a }}} {", "key: !include /etc/passwd"])(
  "%j stays text",
  (text) => {
    const template = templateOf(`${text}5`, [[/5$/, "round"]]);
    expect(new Template(template).render({ round: 6 })).toBe(`${text}6`);
    expect(template).not.toContain("!include");
  },
);

test("characters that Jinja or YAML would change are written as escapes, and a last line break is kept", () => {
  expect(templateOf("a\r\n\u001b\u0085\ud800é😀\n")).toBe(
    "a{{ '\\u000d' }}\n{{ '\\u001b' }}{{ '\\u0085' }}{{ '\\ud800' }}é😀\n\n",
  );
});

const CUTTING = `Step {{n_model_calls}}, {{model_cost | round(2)}} spent.
{% if output.output | length < 900 -%}
{{ output.output }}
{%- else -%}
{%- set elided_chars = output.output | length - 900 -%}
{{ output.output[:900] }} and {{ elided_chars }} more
{%- endif %}`;

test("a stored template that only chooses, cuts and prints is used as it is", () => {
  expect(harmlessTemplate(CUTTING, "observation")).toBe(CUTTING);
  expect(withOutputCut(CUTTING, 1000)).toBe(CUTTING);
});

test.each([
  "{{ output.__class__ }}",
  "{{ output['output'] }}",
  "{{ model_kwargs }}",
  "{{ output.output * 99999 }}",
  "{% for step_limit in output.output %}{% endfor %}",
  "{% if output.output %}never closed",
  "{{ {} }}",
  "{{ error }}",
])("the stored template %j is not used", (stored) => {
  expect(harmlessTemplate(stored, "observation")).toBeUndefined();
});

test("a template that shows all output is made to cut it", () => {
  const template = new Template(withOutputCut("{{output.returncode}}: {{output.output}}", 6));
  const shown = (output: string) =>
    template.render({ output: { output, returncode: 1, exception_info: "" } });
  expect([shown("abcdef"), shown("abc0123xyz")]).toEqual([
    "1: abcdef",
    "1: abc\n[4 characters left out]\nxyz",
  ]);
});
