/** The drafts that were passed over at this step before an edit made a new version of it. */
import type { Loom } from "./loom";
import { opening } from "./spelling";
import type { Node } from "./types";
import { useQuery } from "./useQuery";

const PAUSE_MS = 60;

export function PassedOver({ loom }: { loom: Loom }) {
  const { tree, node, unsaved } = loom;
  const options = { path: { ...loom.ids, node_id: node.value.id } };
  const { answer, fresh } = useQuery(
    loom,
    "GET /curation/trees/{tree_id}/nodes/{node_id}/passed-over",
    options,
    PAUSE_MS,
  );
  const drafts = ((fresh && answer) || [])
    .flatMap((id) => tree.get(id) ?? [])
    .filter((draft) => draft.parent_id !== node.value.parent_id); // Siblings are among the options already.
  if (!drafts.length) return null;
  /** It becomes an unsaved edit, so its price shows before it is paid. */
  const swapIn = (draft: Node) => {
    const end = tree.textTo(draft.id).length;
    unsaved.set([
      { node: node.value.id, start: 0, end: loom.text().length - node.value.text.length },
      { node: draft.id, start: end - draft.text.length, end },
    ]);
  };
  return (
    <>
      <div class="drafts-head row">
        <h2>Passed over before the edit</h2>
      </div>
      <ul class="passed-over">
        {drafts.map((draft) => (
          <li key={draft.id} class="card">
            <p>{opening(draft.text)}</p>
            {loom.editable.value && (
              <button type="button" class="plain" disabled={unsaved.any.value} onClick={() => swapIn(draft)}>
                Use it here
              </button>
            )}
            <button type="button" class="plain" onClick={() => loom.go(draft.id)}>
              See it in the old version
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
