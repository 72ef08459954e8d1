import type { Report } from "./report";

const [IMPORT, FREEZE, EXPORT] = ["import, ms a turn", "freeze, ms a turn", "export, ms a turn"];
const BROWSABLE = "import until browsable, ms a turn";

/** How many times as long each peer takes. A peer exports from its tables, which for Filmroom is a freeze and an export. */
export function addPeerRatios(report: Report): void {
  const figure = (name: string): number => report.figures.get(name) ?? NaN;
  const ratios = Object.fromEntries(
    ["Label Studio", "Phoenix"].flatMap((peer) => [
      [`${peer} import, times ours`, figure(`${peer} ${IMPORT}`) / figure(BROWSABLE)],
      [`${peer} export, times ours`, figure(`${peer} ${EXPORT}`) / figure(EXPORT)],
      [
        `${peer} export, times ours with the freeze`,
        figure(`${peer} ${EXPORT}`) / (figure(FREEZE) + figure(EXPORT)),
      ],
    ]),
  );
  ratios["Label Studio submit, times ours"] =
    figure("Label Studio submit to next painted, p95 ms") /
    figure("verdict key to next turn painted, p95 ms");
  for (const [name, ratio] of Object.entries(ratios)) if (!Number.isNaN(ratio)) report.add(name, ratio);
}

/** Each figure at a larger size, as a multiple of itself at the first. */
export function growth(first: Report, larger: Report): Map<string, number> {
  return new Map(
    [...larger.figures].map(([name, value]) => [name, value / (first.figures.get(name) ?? NaN)]),
  );
}
