/** How often two reviewers said each pair of things. */
export interface Pairs {
  bothYes: number;
  bothNo: number;
  onlyFirst: number;
  onlySecond: number;
}

/** Cohen's kappa. Null when both always said the same one thing, since chance alone would then agree every time. */
export function kappa({ bothYes, bothNo, onlyFirst, onlySecond }: Pairs): number | null {
  const total = bothYes + bothNo + onlyFirst + onlySecond;
  const byChance =
    (bothYes + onlyFirst) * (bothYes + onlySecond) + (bothNo + onlySecond) * (bothNo + onlyFirst);
  return byChance === total ** 2 ? null : (total * (bothYes + bothNo) - byChance) / (total ** 2 - byChance);
}
