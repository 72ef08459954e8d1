import path from "node:path";

/** A path inside the installed package, whether this runs from source or from dist/. Not for the web process. */
export function packagePath(...parts: string[]): string {
  // This file, and the bundle that holds it, both lie two folders down.
  return path.resolve(import.meta.dirname, "../..", ...parts);
}
