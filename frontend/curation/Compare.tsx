/** How the current path differs from the one that was current when this was opened. */
import { diffWordsWithSpace } from "diff";
import { useMemo, useState } from "preact/hooks";
import type { Props } from "./actions";

const LEAD = 80;
const PATIENCE_MS = 200;

export function Compare({ loom }: Props) {
  const [pinned, pin] = useState(loom.nodeId.value);
  const [old, now] = [loom.tree.textTo(pinned), loom.text()];
  const changes = useMemo(() => {
    let same = 0;
    while (same < old.length && old[same] === now[same]) same++;
    const start = old.lastIndexOf(" ", same - LEAD) + 1;
    const from = same > LEAD ? start : 0;
    const [before, after] = [old.slice(from), now.slice(from)];
    const wholesale = [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ];
    return { from, parts: diffWordsWithSpace(before, after, { timeout: PATIENCE_MS }) ?? wholesale };
  }, [old, now]);
  if (pinned === loom.nodeId.value)
    return <p class="hint">This path is pinned. Move to another to see how it differs.</p>;
  return (
    <>
      <div class="row">
        <span class="hint grow">
          <del>Only in the pinned path</del> · <ins>only in this one</ins>
        </span>
        <button type="button" class="plain" onClick={() => loom.go(pinned)}>
          Go to the pinned path
        </button>
        <button type="button" class="plain" onClick={() => pin(loom.nodeId.value)}>
          Pin this one
        </button>
      </div>
      <p class="prose difference">
        {changes.from > 0 && "… "}
        {changes.parts.map(({ value, added, removed }) =>
          added ? <ins>{value}</ins> : removed ? <del>{value}</del> : value,
        )}
      </p>
    </>
  );
}
