/** The tree's chapters and bookmarks. */
import { excerpt } from "../shared/format";
import type { Loom } from "./loom";
import type { Node } from "./types";

export function Contents({ loom }: { loom: Loom }) {
  const nodes = loom.tree.all();
  // Each version of a text has its own copy of a chapter. The current path's is listed, or else the latest.
  const onPath = loom.path.value.filter((node) => node.chapter);
  const titles = new Set(onPath.map((node) => node.chapter));
  const elsewhere = new Map(
    nodes.filter((node) => node.chapter && !titles.has(node.chapter)).map((node) => [node.chapter, node]),
  );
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
      {list("Chapters", [...onPath, ...elsewhere.values()], (node) => `§ ${node.chapter}`)}
      {list(
        "Bookmarks",
        nodes.filter((node) => node.bookmarked),
        (node) => `★ ${excerpt(node.text, 36) || "(nothing)"}`,
      )}
    </>
  );
}
