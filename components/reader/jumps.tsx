import { ChevronDown, ChevronUp } from "lucide-react";
import { use, useRef } from "react";
import { toast } from "sonner";
import { formatCount } from "@/lib/platform/text/plural";
import type { Landmarks, StopKind } from "@/lib/review/reader/landmarks";
import { fetchJson } from "../helpers/fetch-json";
import { href } from "../helpers/href";
import { Button } from "../ui/button";
import { keyHint, KEYS, useKeys } from "./keys";
import { ReadingContext } from "./use-list-item";

const TITLES: Record<StopKind, string> = { edit: "Edits", failure: "Failures", risk: "Risks" };
const KINDS = Object.keys(TITLES) as StopKind[];
const DIRECTIONS = ["previous", "next"] as const;
type Direction = (typeof DIRECTIONS)[number];

interface Props {
  stops: Landmarks["stops"];
  turn: number;
  onFound: (turn: number) => void;
}

/** Goes to the next edit, failure or risk. The server finds it, since the browser holds only the turns nearby. */
export function Jumps({ stops, turn, onFound }: Props) {
  const { trajectoryId } = use(ReadingContext);
  // A key pressed twice starts its second jump where the first one lands.
  const underWay = useRef<Promise<number> | null>(null);

  async function jumpFrom(start: number, kind: StopKind, direction: Direction): Promise<number> {
    const url = href(`/api/trajectories/${trajectoryId}/stop`, { kind, direction, turn: start });
    try {
      const found = await fetchJson<number | null>(url);
      if (found !== null) onFound(found);
      else toast(`No ${direction === "next" ? "later" : "earlier"} ${kind}.`, { id: "jump", duration: 1500 });
      return found ?? start;
    } catch (error) {
      toast.error((error as Error).message, { id: "jump" });
      return start;
    }
  }

  function jump(kind: StopKind, direction: Direction): void {
    const landing = (underWay.current ?? Promise.resolve(turn))
      .then((start) => jumpFrom(start, kind, direction))
      .finally(() => underWay.current === landing && (underWay.current = null));
    underWay.current = landing;
  }

  useKeys(
    Object.fromEntries(
      KINDS.flatMap((kind) => DIRECTIONS.map((way) => [`${way} ${kind}`, () => jump(kind, way)])),
    ),
  );

  return KINDS.map((kind) => (
    <div key={kind} role="group" aria-label={`Jump to ${kind}s`} className="flex items-center text-xs">
      <span className="mr-1 text-muted">
        {TITLES[kind]}{" "}
        <span className="font-medium text-ink tabular-nums">{formatCount(stops[kind].count)}</span>
      </span>
      {DIRECTIONS.map((direction) => (
        <Button
          key={direction}
          tone="quiet"
          className="size-6! px-0!"
          disabled={stops[kind].count === 0}
          aria-label={KEYS[`${direction} ${kind}`].does}
          {...keyHint(`${direction} ${kind}`)}
          onClick={() => jump(kind, direction)}
        >
          {direction === "next" ? <ChevronDown /> : <ChevronUp />}
        </Button>
      ))}
    </div>
  ));
}
