import { expect, test } from "vitest";
import { protocol } from "./protocol";

const SOUND = { obs: "`main.py` has 40 lines.", thought: "a || b <= c is too loose.", act: "Edit main.py." };

test("sound text has no finding", () => {
  expect(protocol(SOUND)).toEqual([]);
});

test.each(["```", "<|im_end|>", "</think>", "[Act]", "<tool_call>"])(
  "%s is an error that points at itself",
  (token) => {
    expect(protocol({ ...SOUND, thought: `So ${token} it is.` })).toMatchObject([
      { severity: "error", part: "thought", start: 3, end: 3 + token.length },
    ]);
  },
);

test("an empty part is an error", () => {
  expect(protocol({ ...SOUND, act: " " })).toMatchObject([{ severity: "error", message: "[Act] is empty." }]);
});
