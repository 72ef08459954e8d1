const wantsJson = (): boolean => process.argv.includes("--json");

/** Trajectory text must not be able to drive the terminal. */
function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) =>
    control === "\r" ? "" : `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** The command's one result: JSON for scripts, or words for people. */
export function print(value: unknown, describe: () => string): void {
  process.stdout.write(`${wantsJson() ? JSON.stringify(value) : printable(describe())}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export function printError(code: string, message: string, { explained = false } = {}): void {
  if (!explained) warn(message);
  if (wantsJson()) print({ error: { code, message } }, String);
}

export function table(rows: string[][]): string {
  const widths =
    rows[0]?.map((_, column) =>
      rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    ) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
