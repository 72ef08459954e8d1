export interface Diagnosis {
  /** A warning costs nothing yet, or only a feature that may not be wanted. */
  status: "ok" | "warning" | "problem";
  found: string;
  remedy: string | null;
}

export type Examination = (options: { mend: boolean }) => Promise<Diagnosis>;

export const ok = (found: string): Diagnosis => ({ status: "ok", found, remedy: null });
export const warning = (found: string, remedy: string): Diagnosis => ({ status: "warning", found, remedy });
export const problem = (found: string, remedy: string): Diagnosis => ({ status: "problem", found, remedy });
