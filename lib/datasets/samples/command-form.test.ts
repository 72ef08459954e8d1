import fc from "fast-check";
import { expect, test } from "vitest";
import { BASH_FENCE } from "../../import/formats/conversation/command-blocks";
import { functionTags, invokeTags, toolCallTags } from "../../import/formats/conversation/function-tags";
import { commandFromCall } from "../../import/formats/conversation/tool-calls";
import { plainMessage } from "../../trajectory/model/turn";
import { chatOf } from "./chat";
import { whyNotConvertible, withCommandsAs } from "./command-form";
import { toolsOf } from "./load/tools";

const turn = (index, reply, commands, seen = []) => ({
  index,
  trained: true,
  observation: seen.map((text) => plainMessage(text)),
  reply,
  reasoning: "",
  commands,
});
const sampleOf = (turns, others = {}) => ({ system: null, task: "Fix it.", tools: null, turns, ...others });
const tags = (name, values = {}) =>
  `<function=${name}>\n${Object.entries(values)
    .map(([key, value]) => `<parameter=${key}>${value}</parameter>\n`)
    .join("")}</function>`;
const written = (replies, others?, find = functionTags) =>
  sampleOf(
    replies.map((reply, at) => turn(at + 1, reply, find(reply))),
    others,
  );
const called = (name, values) => {
  const turns = [turn(1, "Go.", [commandFromCall({ id: "a", name, arguments: JSON.stringify(values) })])];
  return sampleOf(turns, { tools: toolsOf({ tools: null, turns }) });
};
const callsOf = (sample) =>
  chatOf(withCommandsAs("tool-calls", sample))
    .messages.flatMap(({ tool_calls }) => tool_calls ?? [])
    .map(({ function: call }) => [call.name, JSON.parse(call.arguments)]);

const NUMBERED = `---- BEGIN FUNCTION #1: edit ----
Description: Changes a file.

Parameters:
  (1) mode (string, required): How.
Allowed values: [\`add\`, \`cut\`]
  (2) label (string, optional): A name.
  (3) line (integer, optional): Where.
---- END FUNCTION #1 ----

---- BEGIN FUNCTION #2: finish ----
Description: Stops.
No parameters are required for this function.
---- END FUNCTION #2 ----`;
const properties = { label: { type: "string" }, line: { anyOf: [{ type: "integer" }, { type: "null" }] } };
const parameter = (name, type) => `<parameter>\n<name>${name}</name>\n<type>${type}</type>\n</parameter>`;

test.each([
  [
    "OpenAI's definitions",
    { tools: JSON.stringify([{ function: { name: "edit", parameters: { properties } } }]) },
  ],
  ["Anthropic's definitions", { tools: JSON.stringify([{ name: "edit", input_schema: { properties } }]) }],
  ["a numbered prompt", { system: NUMBERED }],
  ["that prompt with CRLF", { system: NUMBERED.replaceAll("\n", "\r\n") }],
  [
    "JSON in a prompt",
    { system: `<tools>\n${JSON.stringify({ name: "edit", parameters: { properties } })}\n</tools>` },
  ],
  [
    "elements in a prompt",
    {
      system: `<tools>\n<function>\n<name>edit</name>${parameter("label", "string")}${parameter("line", "int")}</function></tools>`,
    },
  ],
])("arguments take their types from %s, and one that does not fit stays as written", (_, source) => {
  const replies = [tags("edit", { label: "7", line: "7" }), tags("edit", { line: "top" })];
  expect(callsOf(written(replies, source))).toEqual([
    ["edit", { label: "7", line: 7 }],
    ["edit", { line: "top" }],
  ]);
});

test("a prompt's tools are all kept, even when that prompt is replaced", () => {
  const sample = withCommandsAs("tool-calls", written([tags("finish")], { system: NUMBERED }), {
    system: "New.",
  });
  expect(sample.system).toBe("New.");
  expect(JSON.parse(sample.tools).map((tool) => tool.function)).toMatchObject([
    {
      name: "edit",
      description: "Changes a file.",
      parameters: { required: ["mode"], properties: { mode: { enum: ["add", "cut"] } } },
    },
    { name: "finish", description: "Stops." },
  ]);
});

test("with no schema, a parameter is typed only if all its values agree and it does not hold text", () => {
  const first = { range: "[1, 9]", all: "True", old_str: "42", file_text: "{}", name: "1", version: "1.10" };
  expect(callsOf(written([tags("edit", first), tags("edit", { name: "one" })]))[0][1]).toEqual({
    ...first,
    range: [1, 9],
    all: true,
  });
});

test("calls that share a block keep their names and all their arguments", () => {
  const invoke = (name, key) => `<invoke name="${name}"><parameter name="${key}">x</parameter></invoke>`;
  const both = `<function_calls>${invoke("execute_bash", "command")}${invoke("view", "path")}</function_calls>`;
  const expected = [
    ["execute_bash", { command: "x" }],
    ["view", { path: "x" }],
  ];
  expect(callsOf(written([both], {}, invokeTags))).toEqual(expected);
  expect(callsOf(withCommandsAs("function-tags", written([both], {}, invokeTags)))).toEqual(expected);
  const json = '<tool_call>{"name": "bash", "arguments": {"command": "ls", "timeout": "5"}}</tool_call>';
  expect(callsOf(written([json], {}, toolCallTags))).toEqual([["bash", { command: "ls", timeout: "5" }]]);
});

test("tags that a fence only writes to a file are not its call", () => {
  const command = `echo '${tags("bash", { command: "no" })}' > a`;
  expect(callsOf(written([`\`\`\`bash\n${command}\n\`\`\``], {}, BASH_FENCE.find))).toEqual([
    ["bash", { command }],
  ]);
});

test("a call that becomes tags, and is read from that text alone, is the same call", () => {
  const text = fc.string({ unit: fc.constantFrom("\n", " ", "1", "true", "[", "]", '"', "<", "é", "\\") });
  const value = fc.oneof(
    text,
    fc.integer(),
    fc.boolean(),
    fc.array(text),
    fc.record({ deep: text }, { noNullPrototype: true }),
  );
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom("path", "line", "old_str", "a-b"), value), (values) => {
      const { system, turns } = withCommandsAs("function-tags", called("edit", values));
      expect(callsOf(written([turns[0].reply], { system }))).toEqual([["edit", values]]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("text that would close its own tags cannot be converted, and one that would close a fence gets tags", () => {
  expect(whyNotConvertible(called("edit", { text: "</parameter>" }), "function-tags")).toContain("turn 1");
  const { turns } = withCommandsAs("fenced", called("bash", { command: "cat <<E\n```\nE" }));
  expect(functionTags(turns[0].reply)).toMatchObject([{ text: "cat <<E\n```\nE" }]);
});

const TWO = `${tags("bash", { command: "ls" })}\n${tags("view", { path: "a" })}`;
test.each([
  [TWO, ["A", "B"], ["tool A", "tool B"]],
  [TWO, ["<tool_response>\nA\n</tool_response>\n<tool_response>\nB\n</tool_response>"], ["tool A", "tool B"]],
  [TWO, ["OBSERVATION:\nA\nOBSERVATION:\nB"], ["tool OBSERVATION:\nA", "tool OBSERVATION:\nB"]],
  [TWO, ["A B"], ["tool (Its output is in the last call's result.)", "tool A B"]],
  [tags("view"), ["A\nOBSERVATION:\nB", "Hurry."], ["tool A\nOBSERVATION:\nB", "user Hurry."]],
  [tags("finish"), ["Now the docs."], ["tool ", "user Now the docs."]],
])("results go to their calls: %#", (reply, seen, expected) => {
  const sample = sampleOf([turn(1, reply, functionTags(reply)), turn(2, "Done.", [], seen)]);
  const { messages } = chatOf(withCommandsAs("tool-calls", sample));
  expect(messages.slice(2, -1).map(({ role, content }) => `${role} ${content}`)).toEqual(expected);
});
