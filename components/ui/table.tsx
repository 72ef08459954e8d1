import type { ReactNode } from "react";

/** A small table that is only read. Its rows are `<tr>` of plain cells. */
export function Table({
  label,
  headings,
  children,
}: {
  label: string;
  headings: ReactNode[];
  children: ReactNode;
}) {
  return (
    <div className="relative overflow-x-auto border-t" role="group" aria-label={label} tabIndex={0}>
      <table className="w-full text-left [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2">
        <thead className="text-xs text-muted">
          <tr>
            {headings.map((heading, position) => (
              <th key={position} scope="col" className="font-medium">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="*:border-t">{children}</tbody>
      </table>
    </div>
  );
}
