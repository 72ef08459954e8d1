import { existsSync, mkdtempSync, statfsSync } from "node:fs";

const MEMORY = "/dev/shm";
// A container's is often 64 MB.
const MIN_FREE_BYTES = 4 * 1024 ** 3;

function memoryHasRoom(): boolean {
  if (!existsSync(MEMORY)) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize >= MIN_FREE_BYTES;
}

/**
 * A new folder for data that many tests share, with a path short enough for a socket. It is in memory where that is
 * possible, since on a disk the embedded database spends a third of its time syncing. Programs may not run from it.
 */
export const scratchFolder = (): string => mkdtempSync(`${memoryHasRoom() ? MEMORY : "/tmp"}/filmroom-test-`);
