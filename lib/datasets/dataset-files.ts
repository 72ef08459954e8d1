import { existsSync, readdirSync } from "node:fs";
import { homePath } from "../platform/config";

export const samplesFolder = (datasetId: string): string => homePath("datasets", datasetId);

export const exportFolder = (datasetId: string, format: string): string =>
  homePath("exports", datasetId, format);

/** The names of an export's files, or none if it has not been written. */
export function exportedFiles(datasetId: string, format: string): string[] {
  const folder = exportFolder(datasetId, format);
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}
