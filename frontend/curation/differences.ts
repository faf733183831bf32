/** Comparing texts word by word, for edits of a prompt that someone else changed or fixed meanwhile. */
import { diffWordsWithSpace } from "diff";
import { joined, type Part } from "./parts";

/** With more differences than this, everything from the first to the last counts as one. */
const MOST_DIFFERENCES = 1000;

interface Replacement {
  start: number;
  end: number;
  text: string;
}

function replacements(old: string, text: string): Replacement[] {
  const changes = diffWordsWithSpace(old, text, { maxEditLength: MOST_DIFFERENCES });
  if (!changes) {
    const { start, fromEnd } = commonEnds(old, text);
    return [{ start, end: old.length - fromEnd, text: text.slice(start, text.length - fromEnd) }];
  }
  const found: Replacement[] = [];
  let at = 0;
  for (const { value, added, removed } of changes) {
    const end = at + (added ? 0 : value.length);
    if (added || removed) {
      const last = found.at(-1)?.end === at ? found.pop() : undefined;
      found.push({ start: last?.start ?? at, end, text: (last?.text ?? "") + (added ? value : "") });
    }
    at = end;
  }
  return found;
}

/** How many UTF-16 units two texts share at their starts and at their ends, in whole characters. */
export function commonEnds(a: string, b: string): { start: number; fromEnd: number } {
  const most = Math.min(a.length, b.length);
  let [start, fromEnd] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  if ((a.codePointAt(start - 1) ?? 0) > 0xffff) start--;
  while (start + fromEnd < most && a.at(-1 - fromEnd) === b.at(-1 - fromEnd)) fromEnd++;
  if (fromEnd && (a.codePointAt(a.length - fromEnd - 1) ?? 0) > 0xffff) fromEnd--;
  return { start, fromEnd };
}

/** `text` as passages of the path to `node`, which reads `old`, and the typed words between them. */
export function asParts(node: number, old: string, text: string): Part[] {
  const parts: Part[] = [];
  let at = 0;
  for (const change of replacements(old, text)) {
    parts.push({ node, start: at, end: change.start }, change.text);
    at = change.end;
  }
  return joined([...parts, { node, start: at, end: old.length }]);
}

/** Two people's changes to `old` in one text. Where both changed the same words, both versions are kept. */
export function combine(old: string, theirs: string, mine: string): string {
  const changes = [...replacements(old, theirs), ...replacements(old, mine)].sort((a, b) => a.start - b.start);
  let [text, at] = ["", 0];
  for (const [index, change] of changes.entries()) {
    if (JSON.stringify(change) === JSON.stringify(changes[index - 1])) continue;
    const needsSpace = change.start < at && /\S$/.test(text) && /^\S/.test(change.text);
    text += old.slice(at, change.start) + (needsSpace ? " " : "") + change.text;
    at = Math.max(at, change.end);
  }
  return text + old.slice(at);
}
