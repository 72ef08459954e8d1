"use client";

import { useEffect } from "react";

const MOST_HIGHLIGHTS = 500;

/** Marks a search's text in one element, and brings the first place into view, inside any folded output. */
export function SearchHighlight({ text, within }: { text: string; within: string }) {
  useEffect(() => {
    const element = document.getElementById(within);
    if (!element || !("highlights" in CSS)) return;
    const ranges = findRanges(element, text);
    CSS.highlights.set("search", new Highlight(...ranges));
    const [first] = ranges;
    const box = first?.startContainer.parentElement?.closest(".overflow-y-auto");
    if (first && box)
      box.scrollTop += first.getBoundingClientRect().top - box.getBoundingClientRect().top - 40;
    return () => void CSS.highlights.delete("search");
  }, [text, within]);
  return <style>{"::highlight(search) { background: #fde047; color: #000 }"}</style>;
}

/** Across text nodes, since highlighting cuts a command into many. */
function findRanges(element: Element, text: string): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let all = "";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: all.length });
    all += node.textContent;
  }
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  return [...all.matchAll(pattern)].slice(0, MOST_HIGHLIGHTS).flatMap(({ index, 0: found }) => {
    const [from, to] = [
      nodes.findLast(({ start }) => start <= index),
      nodes.findLast(({ start }) => start < index + found.length),
    ];
    if (!from || !to) return [];
    const range = new Range();
    range.setStart(from.node, index - from.start);
    range.setEnd(to.node, index + found.length - to.start);
    return range;
  });
}
