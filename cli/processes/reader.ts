import { readAndEncodeRun } from "@/lib/import/read-run";
import { serveTasks } from "@/lib/platform/threads";

serveTasks({ readAndEncodeRun });
