import type { Check } from "../check";
import { wrongFile } from "./act/wrong-file";
import { wrongOperation } from "./act/wrong-operation";

export const actMismatch: Check = {
  name: "act-mismatch",
  version: 1,
  severity: "warning",
  finds: "An [Act] that names another operation or file than the command's",
  run({ text: { act }, moment: { step } }) {
    const fault = wrongOperation(act, step) ?? wrongFile(act, step);
    return fault ? [fault] : [];
  },
};
