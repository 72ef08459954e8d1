// `check` fails if the migrations do not add up to prisma/schema.prisma. `new NAME` writes the one that is missing.
// Both use Prisma's own schema engine in WebAssembly, since `prisma migrate` needs a downloaded one.
import { PGlite } from "@electric-sql/pglite";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as engine from "@prisma/schema-engine-wasm/schema_engine_bg";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pgliteAdapter } from "./pglite-adapter.mjs";
import { root } from "./setup.mjs";

const migrationsFolder = path.join(root, "prisma/migrations");

async function migratedDatabase() {
  const database = await PGlite.create();
  const folders = readdirSync(migrationsFolder, { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  for (const name of folders.map((folder) => folder.name).sort()) {
    await database.exec(readFileSync(path.join(migrationsFolder, name, "migration.sql"), "utf8"));
  }
  return database;
}

function startEngine() {
  const wasm = readFileSync(path.join(root, "node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm"));
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), {
    "./schema_engine_bg.js": /** @type {WebAssembly.ModuleImports} */ (/** @type {unknown} */ (engine)),
  });
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
  Reflect.get(engine, "__wbg_set_wasm")(exports);
  /** @type {() => void} */ (exports.__wbindgen_start)();
}

/** @returns {Promise<string | null>} The SQL that the migrations lack. */
async function findDrift() {
  const database = await migratedDatabase();
  const content = readFileSync(path.join(root, "prisma/schema.prisma"), "utf8");
  const files = [{ path: "schema.prisma", content }];
  startEngine();
  const adapter = bindMigrationAwareSqlAdapterFactory(pgliteAdapter(database));
  const schemaEngine = await engine.SchemaEngine.new(
    { datamodels: [["schema.prisma", content]] },
    () => undefined,
    adapter,
  );
  const { exitCode, stdout } = await schemaEngine.diff({
    from: { tag: "schemaDatasource", files, configDir: root },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await database.close();
  return exitCode === 0 ? null : (stdout ?? "");
}

const [command, name] = process.argv.slice(2);
if (command === "new" && !/^\w+$/.test(name ?? "")) {
  console.error("Usage: npm run migration -- name_in_snake_case");
  process.exit(2);
}

const drift = await findDrift();
if (drift === null) {
  console.log("The migrations match the schema.");
} else if (command === "new") {
  const folder = path.join(
    migrationsFolder,
    `${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${name}`,
  );
  mkdirSync(folder);
  writeFileSync(path.join(folder, "migration.sql"), drift);
  console.log(`Wrote ${path.relative(root, folder)}.`);
} else {
  console.error(`The migrations lack this. Write it with \`npm run migration -- NAME\`.\n\n${drift}`);
  process.exit(1);
}
