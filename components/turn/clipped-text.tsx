"use client";

import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { Clipped } from "@/lib/platform/text/clip";
import { plural } from "@/lib/platform/text/plural";
import type { TextAddress } from "@/lib/review/whole-text";
import { fetchJson } from "../helpers/fetch-json";
import { href } from "../helpers/href";
import { Button } from "../ui/button";
import { TerminalText, withoutColors } from "./terminal-text";

const BLOCK_CHARACTERS = 10_000;

/** `whole` is null until `load` has fetched a text whose middle was left out. */
export function useWholeText(text: Clipped | null, { trajectoryId, turnIndex, ...which }: TextAddress) {
  const [fetched, setFetched] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  const whole = text?.omitted === 0 ? text.head : fetched;
  function load(): void {
    if (whole !== null) return;
    setError(null);
    fetchJson<string>(href(`/api/trajectories/${trajectoryId}/turns/${turnIndex}/text`, which)).then(
      setFetched,
      (failure: Error) => setError(failure.message),
    );
  }
  return { whole, error, load };
}

/** Shows both ends of a long text, and fetches its middle on request. */
export function ClippedText({ text, address }: { text: Clipped; address: TextAddress }) {
  const { whole, error, load } = useWholeText(text, address);
  if (text.omitted === 0) return <TerminalText text={text.head} />;
  if (whole !== null) return <LongText text={whole} />;
  return (
    <>
      <TerminalText text={text.head} />
      <span className="my-2 block text-center font-sans">
        <Button data-loads-middle onClick={load}>
          Show the {plural(text.omitted, "character")} in between
        </Button>
        {error && (
          <span role="alert" className="block text-bad">
            {error}
          </span>
        )}
      </span>
      <TerminalText text={text.tail} />
    </>
  );
}

/** `firstLine` counts from 0. */
type Draw = (block: string, firstLine: number) => ReactNode;

interface TextBlock {
  text: string;
  firstLine: number;
}

const drawPlain: Draw = (block) => <TerminalText text={block} />;

/** Splits text into blocks that are laid out and coloured only near the viewport, so that megabytes scroll smoothly. */
export function LongText({ text, draw = drawPlain }: { text: string; draw?: Draw }) {
  const blocks = useMemo(() => intoBlocks(text), [text]);
  if (blocks.length === 1) return draw(text, 0);
  return blocks.map((block, position) => <Block key={position} {...block} draw={draw} />);
}

function Block({ text, firstLine, draw }: TextBlock & { draw: Draw }) {
  const element = useRef<HTMLSpanElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return (
    <span ref={element} className="block [contain-intrinsic-height:auto_3000px] [content-visibility:auto]">
      {seen ? draw(text, firstLine) : withoutColors(text)}
    </span>
  );
}

function intoBlocks(text: string): TextBlock[] {
  const blocks: TextBlock[] = [];
  for (let start = 0, firstLine = 0; start < text.length;) {
    const most = text.slice(start, start + BLOCK_CHARACTERS);
    const block = most.slice(0, most.lastIndexOf("\n") + 1) || most;
    blocks.push({ text: block, firstLine });
    firstLine += block.split("\n").length - 1;
    start += block.length;
  }
  return blocks;
}
