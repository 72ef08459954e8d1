import js from "@eslint/js";
import next from "@next/eslint-plugin-next";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const TESTS = [
  "**/*.test.ts",
  "e2e/**",
  "tests/support/**",
  "bench/rewrite.ts",
  "vitest.config.ts",
  "playwright.config.ts",
];

const WRITE = "/^(create|update|upsert|delete)/";
const COUNTER = "(unwritten|pending|approved|rejected|disputed|flagged|bulk|audited)Count";
const TURN_STATE_WRITES = [
  `MemberExpression[object.property.name=/^(turnState|findingTally|rewriteTally)$/][property.name=${WRITE}]`,
  `Property[key.name="state"] > ObjectExpression > Property[key.name=${WRITE}]`,
  'CallExpression[callee.name="insertRows"] > Literal[value="TurnState"]',
  'TemplateElement[value.raw=/(UPDATE|INTO|DELETE FROM|COPY)\\s+"(TurnState|FindingTally|RewriteTally)"/i]',
  `Property[key.name=/^(data|create|update)$/] Property[key.name=/^${COUNTER}$/]`,
  `TemplateElement[value.raw=/\\bSET\\b((?!\\bWHERE\\b)[^])*[\\s,(]"${COUNTER}"/]`,
].map((selector) => ({
  selector,
  message: "Only lib/turns writes TurnState, its counters and the tallies.",
}));

export default defineConfig(
  { ignores: [".next", "dist", ".filmroom", "lib/platform/db/generated", "test-results", "next-env.d.ts"] },
  js.configs.recommended,
  ts.configs.recommendedTypeChecked,
  ts.configs.stylistic,
  reactHooks.configs.flat.recommended,
  next.configs["core-web-vitals"],
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "no-undef": "off",
      "no-restricted-imports": ["error", { name: "next/link", message: "Use components/ui/link." }],
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/switch-exhaustiveness-check": "error",
    },
  },
  {
    ignores: [...TESTS, "lib/turns/**"],
    rules: { "no-restricted-syntax": ["error", ...TURN_STATE_WRITES] },
  },
  { files: [...TESTS, "**/*.mjs"], extends: [ts.configs.disableTypeChecked] },
  { files: ["components/ui/link.tsx"], rules: { "no-restricted-imports": "off" } },
  { files: TESTS, rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  // Playwright's fixtures take a function called `use`, and must destructure their first argument.
  { files: ["e2e/**"], rules: { "react-hooks/rules-of-hooks": "off", "no-empty-pattern": "off" } },
);
