import { ownDatabase } from "@/lib/platform/db/embedded/owner";

await ownDatabase();
process.exit();
