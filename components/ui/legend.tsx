export function Legend({ items }: { items: { name: string; color: string | undefined }[] }) {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {items.map(({ name, color }) => (
        <li key={name} className="flex items-center gap-1.5">
          <span className="size-2.5 shrink-0 rounded-sm" style={{ background: color }} />
          {name}
        </li>
      ))}
    </ul>
  );
}
