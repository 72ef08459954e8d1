// PGlite as shipped never calls fsync. This makes a commit survive a power cut, as it does on a Postgres server.
import { PGlite, type Extension } from "@electric-sql/pglite";
import { fsyncSync } from "node:fs";
import path from "node:path";
import { syncPathBlocking } from "../../files";

/** The part of Emscripten's file system that is used. It is undocumented, so PGlite's version is pinned. */
interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd: number; node: object }) => number };
  node_ops: { mknod: (...details: unknown[]) => object };
  realPath(node: object): string;
  /** Turns Node's errors into the error numbers that Postgres expects. */
  tryFSOperation(operation: () => void): void;
}

type PreRun = (module: { NODEFS: NodeFileSystem }) => void;

const addFsync: PreRun = ({ NODEFS }) => {
  const newFiles = new WeakSet<object>();
  const { mknod } = NODEFS.node_ops;
  NODEFS.node_ops.mknod = (...details) => {
    const node = mknod(...details);
    newFiles.add(node);
    return node;
  };
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    NODEFS.tryFSOperation(() => {
      fsyncSync(nfd);
      // Postgres counts on a new file's sync to save its name too, which not every file system does.
      if (newFiles.has(node)) syncPathBlocking(path.dirname(NODEFS.realPath(node)));
      newFiles.delete(node);
    });
    return 0;
  };
};

// An extension, so that it is in place before Postgres starts: recovery deletes the log that it has replayed.
const fsync: Extension = {
  name: "fsync",
  setup: (_, options: { preRun?: PreRun[] }) =>
    Promise.resolve({ emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] } }),
};

export function openSyncingDatabase(folder: string): Promise<PGlite> {
  // -F turns fsync off. The log's default method is fdatasync, which does nothing in PGlite.
  const startParams = [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
    ...["-c", "fsync=on", "-c", "wal_sync_method=fsync"],
    // As on a server. With the default 4 MB, grouping hundreds of thousands of runs spills to the disk.
    ...["-c", "work_mem=32MB"],
  ];
  return PGlite.create(folder, { startParams, extensions: { fsync } });
}
