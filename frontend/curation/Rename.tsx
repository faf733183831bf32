/** Renaming the tree. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { Dialog } from "../shared/Dialog";
import { useAction } from "../shared/useAction";
import type { Loom } from "./loom";

export function Rename({ loom }: { loom: Loom }) {
  const { title, titleRevision } = loom.tree;
  const [draft, setDraft] = useState<{ title: string; revision: string }>();
  const { submit, problem } = useAction();
  const save = async () => {
    if (!draft) return;
    // If this is refused, the other person's title is on the page, and saving again may replace it.
    setDraft({ ...draft, revision: titleRevision.value });
    loom.apply(await api("PATCH /curation/trees/{tree_id}", { path: loom.ids, body: draft }));
    setDraft(undefined);
  };
  return (
    <>
      <button
        type="button"
        class="plain"
        onClick={() => setDraft({ title: title.value, revision: titleRevision.value })}
      >
        Rename
      </button>
      {draft && (
        <Dialog title="Rename the tree" onClose={() => setDraft(undefined)}>
          <form class="stack" onSubmit={submit(save)}>
            <input
              aria-label="Title"
              autofocus
              required
              maxLength={100}
              value={draft.title}
              onInput={(event) => setDraft({ ...draft, title: event.currentTarget.value })}
            />
            {problem}
            <div class="row">
              <button type="submit" class="primary">
                Save
              </button>
              <span class="hint">It is now called “{title.value}”.</span>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
