import { DATASET_TASKS } from "@/lib/datasets/threads";
import { serveTasks } from "@/lib/platform/threads";

serveTasks(DATASET_TASKS);
