import type { Facts } from "@/lib/checks/compare-facts";
import type { Grounded } from "@/lib/checks/grounding";
import { isUnsupported } from "../../turn/marked-words";
import { visible } from "../../turn/terminal-text";

const GROUPS = [
  { name: "kept", label: "Kept" },
  { name: "added", label: "Added" },
  { name: "dropped", label: "Dropped" },
] as const;

const MAX_SHOWN = 6;

/** The specifics that the rewrite kept from the original thought, added to it and dropped. */
export function FactsDiff({ facts, specifics }: { facts: Facts; specifics: Grounded[] }) {
  const groups = GROUPS.filter(({ name }) => facts[name].length > 0);
  if (groups.length === 0) return null;
  const unseen = new Set(specifics.filter(isUnsupported).map(({ text }) => text));
  return (
    <dl aria-label="Facts" className="flex flex-wrap gap-x-5 gap-y-1 border-t px-3 py-1.5 text-xs">
      {groups.map(({ name, label }) => {
        const shown = facts[name].filter((fact, at) => at < MAX_SHOWN || unseen.has(fact));
        const rest = facts[name].filter((fact) => !shown.includes(fact));
        return (
          <div key={name} className="flex min-w-0 items-baseline gap-2">
            <dt className="font-medium">{label}</dt>
            <dd className="flex min-w-0 flex-wrap items-baseline gap-1 text-muted">
              {shown.map((fact) => (
                <Fact key={fact} text={fact} isUnseen={name !== "dropped" && unseen.has(fact)} />
              ))}
              {rest.length > 0 && (
                <details className="group min-w-0">
                  <summary className="list-none group-open:hidden hover:underline">
                    {rest.length} more
                  </summary>
                  <div className="flex flex-wrap gap-1">
                    {rest.map((fact) => (
                      <Fact key={fact} text={fact} />
                    ))}
                  </div>
                </details>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Fact({ text, isUnseen = false }: { text: string; isUnseen?: boolean }) {
  return (
    <code
      title={text}
      className={`max-w-[min(18rem,100%)] truncate rounded px-1 ${isUnseen ? "bg-bad-soft text-bad" : "bg-sunken"}`}
    >
      {visible(text)}
      {isUnseen && <span className="font-sans font-medium"> (not seen)</span>}
    </code>
  );
}
