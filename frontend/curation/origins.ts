/** How the reading column shows where each stretch of its text came from. */
import type { Range } from "@codemirror/state";
import { Decoration, type DecorationSet, WidgetType } from "@codemirror/view";
import type { Loom } from "./loom";
import { lengthOf } from "./parts";
import type { Node, Origin } from "./types";

const VERBS = {
  prompt: "Prompt",
  sampled: "Drawn",
  typed: "Typed",
  unknown: "Of unknown origin",
  opening: "Of unknown origin",
};

interface Run {
  from: number;
  to: number;
  origin: Origin;
  node: Node;
}

/** Words beside the text that are no part of it, so they cannot be selected or copied. */
class Aside extends WidgetType {
  constructor(
    readonly kind: string,
    readonly words: string,
  ) {
    super();
  }
  eq(other: Aside) {
    return other.kind === this.kind && other.words === this.words;
  }
  ignoreEvent() {
    return false;
  }
  toDOM() {
    const element = Object.assign(document.createElement("span"), { className: this.kind });
    element.dataset.words = this.words;
    return element;
  }
}

function runsTo(loom: Loom, id: number): Run[] {
  const runs: Run[] = [];
  let from = 0;
  for (const node of loom.tree.path(id)) {
    const text = loom.tree.textOf(node);
    const characters = node.runs && node.state === "done" ? [...text] : null;
    const own =
      characters && node.runs?.map(([origin, size]) => [origin, characters.splice(0, size).join("")] as const);
    for (const [origin, part] of own ?? [[node.kind as Origin, text] as const]) {
      runs.push({ from, to: from + part.length, origin, node });
      from += part.length;
    }
  }
  return runs;
}

export function origins(loom: Loom): DecorationSet {
  const marks: Range<Decoration>[] = [];
  const mark = (from: number, to: number, name: string, title = "") => {
    if (from < to) marks.push(Decoration.mark({ class: name, attributes: title ? { title } : {} }).range(from, to));
  };
  const aside = (at: number, kind: string, words: string) =>
    marks.push(Decoration.widget({ widget: new Aside(kind, words), side: 1 }).range(at));
  const known = new Map<number, Run[]>();
  let offset = 0;
  for (const part of loom.unsaved.parts.value) {
    if (typeof part === "string") {
      mark(offset, offset + part.length, loom.tree.frozen.value ? "typed pending" : "prompt");
    } else {
      const runs = known.get(part.node) ?? runsTo(loom, part.node);
      const shift = offset - part.start;
      known.set(part.node, runs);
      for (const [index, { from, to, origin, node }] of runs.entries()) {
        const latest = node.id === loom.nodeId.value && node.kind === "sampled" ? " latest" : "";
        const by = node.kind === "edited" && origin !== "typed" ? "" : (node.by ?? node.credit);
        const [start, end] = [Math.max(from, part.start) + shift, Math.min(to, part.end) + shift];
        const pasted = part.node === loom.nodeId.value ? "" : " pending";
        mark(start, end, origin + latest + pasted, VERBS[origin] + (by && ` by ${by}`));
        const begins = runs[index - 1]?.node !== node && from >= part.start && from < part.end;
        if (node.chapter && begins) aside(start, "chapter", `§ ${node.chapter}`);
      }
    }
    offset += lengthOf(part);
  }
  if (loom.point.value !== null) mark(loom.point.value, offset, "passed");
  if (loom.editable.value && !loom.unsaved.any.value) aside(offset, "invitation", "type here");
  return Decoration.set(marks, true);
}
