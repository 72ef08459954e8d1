import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { cliJson, startServe } from "../tests/support/cli";
import { TRAINER_ENVIRONMENT } from "../tests/support/python";
import { scratchFolder } from "../tests/support/scratch";
import { writeTree, type Tree } from "../tests/support/tree";
import { Visitor } from "../tests/support/visitor";
import { importRuns } from "./import-runs";
import { saveData } from "./save-data";

export interface Filmroom {
  url: string;
  home: string;
  /** Runs a command on the server's data folder, and gives its JSON. */
  cli: (...args: string[]) => ReturnType<typeof JSON.parse>;
  folderWith: (files: Tree) => string;
  /** Imports runs as a new collection, and gives its name. */
  collectionOf: (runs: object[], options?: { drafted: boolean }) => Promise<string>;
  /** The id of a collection's first trajectory. */
  firstIn: (collection: string) => Promise<string>;
  /** A collection's trajectories, as `filmroom show` gives them. */
  shownIn: (collection: string) => ReturnType<typeof JSON.parse>;
}

export interface SharedFilmroom {
  /** Undoes whatever another file of tests did. */
  lendTo: (file: string) => Promise<Filmroom>;
  stop: () => Promise<void>;
}

/** One Filmroom serves many files, since starting its four processes takes longer than most files' tests. */
export async function startFilmroom(): Promise<SharedFilmroom> {
  const scratch = scratchFolder();
  const home = path.join(scratch, "home");
  const { url, stop } = await startServe(home, {
    ...TRAINER_ENVIRONMENT,
    FILMROOM_CODECLASH: path.join(scratch, "absent"),
    DOCKER_HOST: `unix://${scratch}/absent`,
  });
  const putDataBack = await saveData(home, path.join(scratch, "first-start"));

  const script = new Visitor(url);
  const get = async (address: string) => (await script.api("GET", address)).json;
  const listed = async (collection: string): Promise<{ id: string }[]> =>
    (await get(`/trajectories?${new URLSearchParams({ collection })}`)).items;
  const filmroom: Filmroom = {
    url,
    home,
    cli: async (...args) => (await cliJson(home, ...args)).json,
    folderWith: (files) => writeTree(path.join(scratch, randomUUID()), files),
    collectionOf: (runs, options) => importRuns(url, runs, options),
    firstIn: async (collection) => (await listed(collection))[0].id,
    shownIn: async (collection) =>
      Promise.all((await listed(collection)).map(({ id }) => get(`/trajectories/${id}`))),
  };

  let borrower: string | undefined;
  return {
    async lendTo(file) {
      if (borrower && borrower !== file) await putDataBack();
      borrower = file;
      return filmroom;
    },
    async stop() {
      await stop();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}
