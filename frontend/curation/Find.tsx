/** Searching the whole tree: its text, chapters and comments, or with # its tags. */
import { useState } from "preact/hooks";
import { Dialog } from "../shared/Dialog";
import { count, excerpt } from "../shared/format";
import type { Loom } from "./loom";
import type { Node } from "./types";

const MOST_SHOWN = 50;
const AROUND = 50;

interface Hit {
  node: Node;
  text: string;
  start: number;
  end: number;
}

function search(loom: Loom, query: string): Hit[] {
  const nodes = loom.tree.all();
  if (query.startsWith("#")) {
    const tagged = nodes.filter((node) => node.tags?.some((tag) => `#${tag}`.toLowerCase() === query.toLowerCase()));
    if (tagged.length) return tagged.map((node) => ({ node, text: node.text, start: 0, end: 0 }));
  }
  const pattern = new RegExp(query.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"), "iu");
  return nodes.flatMap((node) => {
    // A phrase can begin in earlier nodes, but belongs to the one in which it ends.
    let lead = "";
    for (let above = loom.tree.get(node.parent_id); above && lead.length < query.length; ) {
      lead = above.text.slice(-query.length) + lead;
      above = loom.tree.get(above.parent_id);
    }
    const own = lead.slice(Math.max(0, lead.length - query.length + 1)) + node.text;
    for (const text of [own, node.chapter, ...(node.comments ?? []).map((comment) => comment.text)]) {
      const found = pattern.exec(text);
      if (found) return [{ node, text, start: found.index, end: found.index + found[0].length }];
    }
    return [];
  });
}

export function Find({ loom }: { loom: Loom }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" id="find" class="plain" onClick={() => setOpen(true)}>
        Find
      </button>
      {open && (
        <Dialog title="Find" onClose={() => setOpen(false)}>
          <Results loom={loom} close={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function Results({ loom, close }: { loom: Loom; close(): void }) {
  const [query, setQuery] = useState("");
  const hits = query.trim() ? search(loom, query) : [];
  const tags = [...new Set(loom.tree.all().flatMap((node) => node.tags ?? []))].sort();
  const go = (hit?: Hit) => {
    if (!hit) return;
    loom.go(hit.node.id);
    close();
  };
  return (
    <div class="stack">
      <input
        type="search"
        autofocus
        aria-label="Words or a #tag"
        placeholder="Words in any branch, chapter or comment, or a #tag"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault(); // Or it would press the button that gets the focus back.
          go(hits[0]);
        }}
      />
      <div class="row">
        {tags.map((tag) => (
          <button key={tag} type="button" class="tag" onClick={() => setQuery(`#${tag}`)}>
            #{tag}
          </button>
        ))}
      </div>
      <p class="hint" role="status">
        {query.trim() &&
          `Found in ${count(hits.length, "node")}${hits.length > MOST_SHOWN ? `; the first ${MOST_SHOWN} are shown` : ""}.`}
      </p>
      <div class="hits">
        {hits.slice(0, MOST_SHOWN).map((hit) => (
          <button key={hit.node.id} type="button" class="plain" onClick={() => go(hit)}>
            {hit.start > AROUND && "…"}
            {hit.text.slice(Math.max(0, hit.start - AROUND), hit.start)}
            <mark>{hit.text.slice(hit.start, hit.end)}</mark>
            {hit.text[hit.end] === " " && " "}
            {excerpt(hit.text.slice(hit.end), 2 * AROUND) || (hit.end ? "" : "(nothing)")}{" "}
            {hit.node.hidden && <span class="tag">hidden</span>}
          </button>
        ))}
      </div>
    </div>
  );
}
