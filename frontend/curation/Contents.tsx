/** The tree's chapters and bookmarks. */
import { excerpt } from "../shared/format";
import type { Loom } from "./loom";
import type { Node } from "./types";

/** Each version of a text has its own copy of a chapter. The current path's is listed, or else the latest. */
function chapters(nodes: Node[], path: Node[]): Node[] {
  const onPath = path.filter((node) => node.chapter);
  const latest = new Map(nodes.filter((node) => node.chapter).map((node) => [node.chapter, node]));
  return [...latest].flatMap(([title, node]) => {
    const own = onPath.filter((each) => each.chapter === title);
    return own.length ? own : node;
  });
}

export function Contents({ loom }: { loom: Loom }) {
  const nodes = loom.tree.all();
  const list = (name: string, marked: Node[], title: (node: Node) => string) =>
    marked.length > 0 && (
      <nav class="card bookmarks" aria-label={name}>
        {marked.map((node) => (
          <button key={node.id} type="button" class="plain" onClick={() => loom.go(node.id)}>
            {title(node)}
          </button>
        ))}
      </nav>
    );
  return (
    <>
      {list("Chapters", chapters(nodes, loom.path.value), (node) => `§ ${node.chapter}`)}
      {list(
        "Bookmarks",
        nodes.filter((node) => node.bookmarked),
        (node) => `★ ${excerpt(node.text, 36) || "(nothing)"}`,
      )}
    </>
  );
}
