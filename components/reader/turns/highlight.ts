// Marks a search's text in the page with CSS highlights, which leave React's nodes alone.
import type { Target } from "../use-position";

export const HIGHLIGHT_STYLE =
  "::highlight(search) { background: #fde047; color: #000 } ::highlight(chosen) { background: #fb923c; color: #000 }";

const MAX_HIGHLIGHTS = 500;
/** In pixels, above a match that had to be scrolled to. */
const MARGIN = 120;

const FOLDS = "[aria-expanded=false], [data-loads-middle]";
const RAW_SWITCHES = "[aria-pressed=false]";

/** Marks every match that is drawn, until the returned function is called. */
export function highlightMatches(root: Element, text: string): () => void {
  const stop = watch(root, () => {
    const parts = [...root.querySelectorAll("[data-part]")];
    CSS.highlights?.set("search", new Highlight(...parts.flatMap((part) => findRanges(part, text))));
  });
  return () => {
    stop();
    CSS.highlights?.delete("search");
  };
}

/**
 * Waits for a turn to be drawn, and unfolds one part of it until every match is there. `onFound` is told how far below
 * the turn's top the list must start to show it.
 */
export function revealMatch(
  root: Element,
  turn: number,
  { part, times, text }: NonNullable<Target["match"]>,
  onFound: (offset: number) => void,
): () => void {
  const pressed = new WeakSet<Element>();
  let chosen: Range | undefined;
  const stop = watch(root, () => {
    const item = root.querySelector(`#turn-${turn}`);
    const element = item?.querySelector(`[data-part=${part}]`);
    if (!item || !element) return;
    if (!chosen) element.closest("details")?.setAttribute("open", "");
    const ranges = findRanges(element, text);
    const isUnfolding = ranges.length < Math.min(times, MAX_HIGHLIGHTS) && press(element, FOLDS, pressed);
    // Not every argument of a call is drawn, except as it was written.
    if (ranges.length === 0 && !isUnfolding && !chosen) press(element, RAW_SWITCHES, pressed);
    const [first] = ranges;
    if (!first) return;
    if (chosen?.compareBoundaryPoints(Range.START_TO_START, first) !== 0) scrollBoxesTo(first, item);
    chosen = first;
    CSS.highlights?.set("chosen", Object.assign(new Highlight(first), { priority: 1 }));
    const depth = chosen.getBoundingClientRect().top - item.getBoundingClientRect().top;
    onFound(depth < root.clientHeight - MARGIN ? 0 : depth - MARGIN);
  });
  return () => {
    stop();
    CSS.highlights?.delete("chosen");
  };
}

/** Presses each button once, so that the reader can fold it again. Returns whether there was any. */
function press(element: Element, selector: string, pressed: WeakSet<Element>): boolean {
  const buttons = [...element.querySelectorAll<HTMLElement>(selector)].filter((one) => !pressed.has(one));
  for (const button of buttons) {
    pressed.add(button);
    button.click();
  }
  return buttons.length > 0;
}

/** Calls back soon, and at most once a frame after the content changes. */
function watch(root: Element, onChange: () => void): () => void {
  let frame = requestAnimationFrame(onChange);
  const observer = new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(onChange);
  });
  observer.observe(root, { childList: true, subtree: true });
  return () => {
    cancelAnimationFrame(frame);
    observer.disconnect();
  };
}

/** Long text scrolls in a box of its own. */
function scrollBoxesTo(range: Range, outermost: Element): void {
  for (let box = range.startContainer.parentElement; box && box !== outermost; box = box.parentElement) {
    const below = range.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (below < 0 || below > box.clientHeight - 20) box.scrollTop += below - box.clientHeight / 3;
  }
}

/** Across text nodes, since highlighting cuts a command into many. */
function findRanges(element: Element, text: string): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let all = "";
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest("button")) continue;
    nodes.push({ node, start: all.length });
    all += node.textContent;
  }
  const ranges: Range[] = [];
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  for (const { index, 0: found } of all.matchAll(pattern)) {
    const from = nodes.findLast(({ start }) => start <= index);
    const to = nodes.findLast(({ start }) => start < index + found.length);
    if (!from || !to || ranges.length === MAX_HIGHLIGHTS) break;
    const range = new Range();
    range.setStart(from.node, index - from.start);
    range.setEnd(to.node, index + found.length - to.start);
    ranges.push(range);
  }
  return ranges;
}
