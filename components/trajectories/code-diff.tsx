import { Fold } from "../turn/fold";
import { visible } from "../turn/terminal-text";

const LINE_STYLES: [RegExp, string][] = [
  [/^diff --git/, "bg-hover font-semibold"],
  [/^(\+\+\+ |--- |@@|index |new file|deleted file)/, "text-muted"],
  [/^\+/, "bg-good-soft"],
  [/^-/, "bg-bad-soft"],
];

export function CodeDiff({ diff }: { diff: string | null }) {
  return diff ? (
    <Fold height="max-h-72" label="Unfold the code diff">
      <pre className="text-[11px] leading-[1.6] verbatim">
        {visible(diff)
          .trimEnd()
          .split("\n")
          .map((line, position) => (
            <span
              key={position}
              className={`block min-h-lh px-3 ${LINE_STYLES.find(([pattern]) => pattern.test(line))?.[1] ?? ""}`}
            >
              {line}
            </span>
          ))}
      </pre>
    </Fold>
  ) : (
    <p className="px-3 py-2 text-xs text-muted">
      {diff === null ? "No code diff was imported." : "The code did not change."}
    </p>
  );
}
