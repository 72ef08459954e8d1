import { expect, test } from "vitest";
import { highlightShell } from "./highlight";

test.each(["ls -la | grep 'a b'", "cat <<'EOF' > a.py\r\n\tprint('é')\r\n\r\nEOF\n\n", ""])(
  "highlighting %j keeps every character",
  async (code) => {
    expect((await highlightShell(code)).map(({ text }) => text).join("")).toBe(code);
  },
);
