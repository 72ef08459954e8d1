import workerpool from "workerpool";
import { THREAD_TASKS } from "@/lib/datasets/thread-tasks";

workerpool.worker(THREAD_TASKS);
