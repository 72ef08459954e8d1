export const AXIS = {
  stroke: "var(--color-line)",
  tick: { fill: "var(--color-muted)", fontSize: 11 },
  tickLine: false,
};

export const TOOLTIP = {
  contentStyle: {
    background: "var(--color-surface)",
    border: "1px solid var(--color-line)",
    borderRadius: 6,
    fontSize: 12,
  },
  itemStyle: { color: "var(--color-ink)" },
  cursor: { fill: "var(--color-sunken)", stroke: "var(--color-line)" },
};
