/** Moving about the tree and the text, without changing either. */
import type { Loom } from "./loom";
import type { Node } from "./types";

/** What can be picked now: the current node's children or, at a leaf, its siblings. */
export function options(loom: Loom): { nodes: Node[]; ahead: boolean; hidden: number } {
  const node = loom.node.value;
  const ahead = node.parent_id === null || loom.tree.children(node.id, true).length > 0;
  const all = loom.tree.children(ahead ? node.id : node.parent_id, true);
  const nodes = all.filter((each) => !each.hidden || loom.showHidden.value || each.id === node.id);
  return { nodes, ahead, hidden: all.filter((each) => each.hidden).length };
}

export function toParent(loom: Loom): void {
  const parent = loom.node.value.parent_id;
  if (parent) loom.go(parent);
}

export function toChild(loom: Loom): void {
  const id = loom.nodeId.value;
  const children = loom.tree.children(id, loom.showHidden.value);
  const leadsOn = (node: Node) => loom.tree.children(node.id).length > 0;
  const child =
    children.find((each) => each.id === loom.lastChild.get(id)) ?? children.findLast(leadsOn) ?? children[0];
  if (child) loom.go(child.id);
}

export function toSibling(loom: Loom, step: 1 | -1): void {
  const node = loom.node.value;
  const siblings = loom.tree.children(node.parent_id, loom.showHidden.value);
  const sibling = siblings.at((siblings.indexOf(node) + step) % siblings.length);
  if (sibling) loom.go(sibling.id);
}

/** Takes the focus off a button that was clicked, so that Space draws and does not press it again. */
export function dropFocus(event: MouseEvent): void {
  if (event.detail) (event.currentTarget as HTMLElement).blur();
}

const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** Start the next move at the end of the word at `index`. The end of the text means no point at all. */
export function setPoint(loom: Loom, index: number): void {
  const text = loom.text();
  const word = words.segment(text).containing(Math.max(0, index - 1));
  const end = word ? text.slice(0, word.index + word.segment.length).replace(/ +$/, "").length : text.length;
  if (loom.editable.value) loom.point.value = end > 0 && end < text.length ? end : null;
}

export function stepPoint(loom: Loom, step: 1 | -1): void {
  const text = loom.text();
  const point = loom.point.value ?? text.length;
  const next =
    step > 0 ? point + text.slice(point).search(/\S|$/) + 1 : words.segment(text).containing(point - 1)?.index;
  if (next) setPoint(loom, next);
}
