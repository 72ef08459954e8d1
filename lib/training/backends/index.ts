import type { BackendName } from "../settings";
import type { Backend } from "./backend";
import { local } from "./local";
import { ray } from "./ray";

export const BACKENDS: Record<BackendName, Backend> = { local, ray, bundle: {} };
