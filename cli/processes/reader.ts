import workerpool from "workerpool";
import { readAndEncodeRun } from "@/lib/import/read-run";

workerpool.worker({ readAndEncodeRun });
