const MB = 1024 * 1024;

/** Far above anything seen in real runs. docs/formats.md repeats them for users. */
export const LIMITS = {
  recordBytes: 128 * MB,
  nesting: 200,
  uploadBytes: 20 * 1024 * MB,
  /** Beyond this many, a report counts failures without listing them. */
  listedFailures: 1000,
} as const;

export function formatBytes(bytes: number): string {
  return bytes >= 1024 * MB ? `${bytes / 1024 / MB} GB` : `${bytes / MB} MB`;
}
