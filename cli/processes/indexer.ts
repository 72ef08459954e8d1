import { serveTasks } from "@/lib/platform/threads";
import { packEntries } from "@/lib/trajectory/search/pack-entries";

serveTasks({ packEntries });
