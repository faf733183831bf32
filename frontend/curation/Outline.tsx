/** The outline: chapters, the branches that leave the current path, and bookmarks. */
import { excerpt } from "../shared/format";
import type { Loom } from "./loom";
import type { Node } from "./types";

const MOST_BRANCHES = 30;

/** Each version of a text has its own copy of a chapter. The current path's is listed, or else the latest. */
function chapters(nodes: Node[], path: Node[]): Node[] {
  const onPath = path.filter((node) => node.chapter);
  const latest = new Map(nodes.filter((node) => node.chapter).map((node) => [node.chapter, node]));
  return [...latest].flatMap(([title, node]) => {
    const own = onPath.filter((each) => each.chapter === title);
    return own.length ? own : node;
  });
}

/** The options beside the path that someone went on with, wrote or edited. Drafts that were only shown are no branches. */
function branches({ tree, path }: Loom): Node[] {
  const onPath = new Set(path.value.map((node) => node.id));
  const isBranch = (node: Node) => node.kind !== "sampled" || tree.children(node.id).length > 0;
  return path.value
    .slice(0, -1)
    .flatMap((step) => tree.children(step.id).filter((node) => !onPath.has(node.id) && isBranch(node)))
    .slice(-MOST_BRANCHES);
}

/** The end of the line that was last followed from this node. */
function lineEnd({ tree, lastChild }: Loom, start: Node): number {
  let node = start;
  for (;;) {
    const children = tree.children(node.id);
    const next =
      children.find((child) => child.id === lastChild.get(node.id)) ??
      children.findLast((child) => child.is_rest || tree.children(child.id).length > 0);
    if (!next) return node.id;
    node = next;
  }
}

export function Outline({ loom }: { loom: Loom }) {
  const nodes = loom.tree.all();
  const words = (node: Node) => excerpt(node.text, 48) || "(nothing)";
  const list = (name: string, marked: Node[], title: (node: Node) => string, target = (node: Node) => node.id) =>
    marked.length > 0 && (
      <div key={name}>
        <h2>{name}</h2>
        <nav class="bookmarks" aria-label={name}>
          {marked.map((node) => (
            <button key={node.id} type="button" class="plain" onClick={() => loom.go(target(node))}>
              {title(node)}
            </button>
          ))}
        </nav>
      </div>
    );
  const lists = [
    list("Chapters", chapters(nodes, loom.path.value), (node) => `§ ${node.chapter}`),
    list(
      "Branches",
      branches(loom),
      (node) => `↳ ${words(node)}`,
      (node) => lineEnd(loom, node),
    ),
    list(
      "Bookmarks",
      nodes.filter((node) => node.bookmarked),
      (node) => `★ ${words(node)}`,
    ),
  ].filter(Boolean);
  return (
    <section class="outline" aria-label="Outline">
      {lists.length ? lists : <p class="hint">Chapters, branches and bookmarks will be listed here.</p>}
    </section>
  );
}
