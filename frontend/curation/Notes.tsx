/** The current node's chapter, tags and comments, and splitting or merging it. */
import { useState } from "preact/hooks";
import { count } from "../shared/format";
import type { Props } from "./actions";
import { useAnswer } from "./answers";

export function Notes({ loom, actions }: Props) {
  const [open, setOpen] = useState(false);
  const { id, comments, tags } = loom.node.value;
  const notes = (comments?.length ?? 0) + (tags?.length ?? 0);
  return (
    <details class="card notes" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>This step {notes > 0 && <span class="tag accent">{count(notes, "note")}</span>}</summary>
      {open && <Form key={id} loom={loom} actions={actions} />}
    </details>
  );
}

function Form({ loom, actions }: Props) {
  const node = loom.node.value;
  const editable = loom.editable.value;
  const tags = node.tags?.join(", ") ?? "";
  const drawn = useAnswer<{ settings: { note: string } | null }>(loom, ["GET", `/nodes/${node.id}`], 150).answer;
  const comment = async (event: SubmitEvent) => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    if (await actions.onNode("POST", "/comments", { text: new FormData(form).get("text") })) form.reset();
  };
  const retag = (text: string) =>
    actions.onNode("PATCH", "", { tags: text.split(/\s*,\s*/).flatMap((tag) => tag.trim().replace(/^#/, "") || []) });
  return (
    <div class="stack">
      {drawn?.settings?.note && <p class="hint">Steered by the note: {drawn.settings.note}</p>}
      <input
        key={`chapter ${node.chapter}`}
        aria-label="Chapter"
        placeholder="Begin a chapter here"
        maxLength={100}
        disabled={!editable}
        defaultValue={node.chapter}
        onChange={(event) => actions.onNode("PATCH", "", { chapter: event.currentTarget.value })}
      />
      <input
        key={`tags ${tags}`}
        aria-label="Tags"
        placeholder="Tags, with commas between"
        disabled={!editable}
        defaultValue={tags}
        onChange={(event) => retag(event.currentTarget.value)}
      />
      {node.comments?.map(({ id, by, text }) => (
        <p key={id} class="comment">
          <b>{by}</b> {text}
          {editable && by === loom.me && (
            <button type="button" class="plain" onClick={() => actions.onNode("DELETE", `/comments/${id}`)}>
              Delete
            </button>
          )}
        </p>
      ))}
      {editable && (
        <>
          <form class="row" onSubmit={comment}>
            <input name="text" class="grow" required maxLength={2000} aria-label="Comment" placeholder="Comment" />
            <button type="submit">Post</button>
          </form>
          <div class="row">
            <button type="button" class="plain" disabled={loom.point.value === null} onClick={actions.split}>
              Split at the cursor
            </button>
            <button
              type="button"
              class="plain"
              disabled={!node.parent_id}
              onClick={() => actions.onNode("POST", "/merge")}
            >
              Merge with parent
            </button>
          </div>
        </>
      )}
    </div>
  );
}
