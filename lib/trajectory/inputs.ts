import { z } from "zod";
import { LONGEST_PART } from "./rewrite-text";

const LARGEST_INTEGER = 2 ** 31 - 1;

export const trajectoryIdSchema = z.string().min(1).max(100);
export const ordinalSchema = z.int().min(1).max(LARGEST_INTEGER);
export const turnRefSchema = z.object({ trajectoryId: trajectoryIdSchema, turnIndex: ordinalSchema });

const part = z
  .string()
  .max(LONGEST_PART, `is longer than ${LONGEST_PART.toLocaleString("en")} characters`)
  .trim();
export const rewriteTextSchema = z.object({ obs: part, thought: part, act: part });
