import { generateClient, install } from "./setup.mjs";

await install();
await generateClient();
