"use server";

import { z } from "zod";
import { cancelJob } from "@/lib/platform/jobs/queue";
import { act } from "../_server/action";

export async function cancelJobAction(id: string) {
  return act(z.uuid(), id, cancelJob);
}
