import type { Reply } from "../../samples/chat";
import type { Sample } from "../../samples/sample";
import { rowsOf, type Student } from "../../student/student";

/** What a trainer's config needs to know about an export. */
export interface ExportInfo {
  /** The student's Hub id, or a placeholder. */
  model: string;
  /** A length in tokens that no row exceeds. */
  maxLength: number;
  hasValidation: boolean;
  hasTokenizer: boolean;
}

export interface ExportFormatSpec {
  label: string;
  carriesWeights: boolean;
  /** Otherwise, reasoning that a source keeps apart from a reply goes at that reply's start. */
  keepsReasoningApart?: boolean;
  /** Why it cannot take tool calls, if it cannot. */
  needsFences?: (student: Student) => string | undefined;
  fewestRows?: number;
  rows(sample: Sample, student: Student): object[];
  /** Otherwise a JSON row with a new field may move to the start of its file. */
  keepsOrder?: boolean;
  /** Without this, the rows are written as JSON Lines. */
  container?: {
    extension: string;
    write: (file: string, rows: AsyncIterable<object>) => Promise<{ rows: number; sha256: string }>;
  };
  /** Config files by name, which set the trainer's loss masks and maximum length. */
  configs?: (written: ExportInfo) => Record<string, string>;
  /** For the dataset card. */
  usage: string;
  /** The columns' types, for the card, where some rows lack a column or a field. One split may lack it altogether. */
  features?: object[];
  /** What differs for a dataset that names its student, where the trainer could not follow that student's template. */
  forStudent?: Pick<ExportFormatSpec, "rows" | "configs" | "usage" | "features">;
}

export interface PlainMessage {
  role: string;
  content: string;
}

/** Messages and tool definitions have no one shape. */
export const CHAT_FEATURES = [
  { name: "messages", list: "json" },
  { name: "tools", list: "json" },
];
export const WEIGHT_FEATURE = { name: "weight", dtype: "float64" };

export const lacksToolTemplate = ({ rendersTools }: Student): string | undefined =>
  rendersTools ? undefined : "The student's chat template cannot render tool calls";

/** For a format that has no field for reasoning. */
export const textOfReply = ({ reasoning_content: reasoning, content }: Reply): string =>
  reasoning ? `<think>\n${reasoning}\n</think>\n\n${content}` : content;

const IGNORED = -100;

export function tokenRows(sample: Sample, student: Student): { input_ids: number[]; labels: number[] }[] {
  return rowsOf(sample, student).map(({ ids, segments }) => {
    const mask = segments.flatMap(({ tokens, trained }) => Array<boolean>(tokens).fill(trained));
    return { input_ids: ids, labels: ids.map((id, at) => (mask[at] ? id : IGNORED)) };
  });
}

export const TOKENS_NOTE =
  "# The rows are token ids, so the model must have the tokenizer that the dataset was frozen with.";

export const lines = (...some: (string | false)[]): string =>
  `${some.filter((line) => line !== false).join("\n")}\n`;
