import type { Section } from "@/lib/tournaments/compare";
import { Card, CardTitle } from "../ui/card";
import { Table } from "../ui/table";

export function SectionCard({ section: { title, note, headings, rows } }: { section: Section }) {
  if (rows.length === 0) return null;
  return (
    <Card aria-label={title}>
      <CardTitle title={title}>{note}</CardTitle>
      <Table label={`${title}, as a table`} headings={headings}>
        {rows.map((cells, row) => (
          <tr
            key={row}
            className="align-top tabular-nums *:not-first:not-last:whitespace-nowrap *:first:w-64"
          >
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </Table>
    </Card>
  );
}
