/** The current node's chapter, tags and comments, and splitting or merging it. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import type { Schema } from "../shared/schema";
import type { Props } from "./actions";
import type { Loom } from "./loom";
import { useQuery } from "./useQuery";

const PAUSE_MS = 60;

type Details = Schema<"curation.NodeDetails">;

export function Notes({ loom, actions }: Props) {
  const [open, setOpen] = useState(false);
  const { id, comments, tags, revision, parent_id } = loom.node.value;
  const path = { ...loom.ids, node_id: id };
  const details = useQuery(loom, "GET /curation/trees/{tree_id}/nodes/{node_id}", open && { path }, PAUSE_MS, [
    revision,
  ]).answer;
  const notes = (comments?.length ?? 0) + (tags?.length ?? 0);
  const merge = () => actions.change(() => api("POST /curation/trees/{tree_id}/nodes/{node_id}/merge", { path }));
  // The forms stay mounted whatever the current node is, so that no change to the tree takes the focus from them.
  return (
    <details class="card notes" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>This step {notes > 0 && <span class="tag accent">{count(notes, "note")}</span>}</summary>
      <div class="stack">
        {details?.id === id && details.settings?.note && (
          <p class="hint">Steered by the note: {details.settings.note}</p>
        )}
        {details && <ChapterAndTags loom={loom} actions={actions} details={details} />}
        <Comments loom={loom} actions={actions} />
        {open && parent_id === null && <EarlierPrompts loom={loom} />}
        {loom.editable.value && (
          <div class="row">
            <button type="button" class="plain" disabled={loom.point.value === null} onClick={actions.split}>
              Split at the cursor
            </button>
            <button type="button" class="plain" disabled={!parent_id} onClick={merge}>
              Merge with parent
            </button>
          </div>
        )}
      </div>
    </details>
  );
}

function ChapterAndTags({ loom, actions, details }: Props & { details: Details }) {
  /** The fields that were typed in, and the node as it was when typing began. */
  const [draft, setDraft] = useState<{ on: Details; chapter?: string; tags?: string }>();
  const saved = { chapter: details.chapter, tags: details.tags?.join(", ") ?? "" };
  const stale = draft && draft.on.id === details.id && draft.on.revision !== details.revision;
  const save = async (event: SubmitEvent) => {
    event.preventDefault();
    if (!draft) return;
    const path = { ...loom.ids, node_id: loom.tree.heirOf(draft.on.id) };
    const tags = draft.tags?.split(",").flatMap((tag) => tag.trim().replace(/^#/, "") || []);
    const body = { chapter: draft.chapter, tags, revision: draft.on.revision };
    const done = await actions.change(() => api("PATCH /curation/trees/{tree_id}/nodes/{node_id}", { path, body }));
    // After a refusal the other person's values are on the page, so saving again may replace them.
    setDraft((latest) => (done && latest === draft ? undefined : latest && { ...latest, on: details }));
  };
  const field = (name: "chapter" | "tags") => ({
    value: draft?.[name] ?? saved[name],
    disabled: !loom.editable.value,
    readOnly: !draft && details.id !== loom.nodeId.value,
    onInput: (event: InputEvent) =>
      setDraft({ on: details, ...draft, [name]: (event.currentTarget as HTMLInputElement).value }),
  });
  return (
    <form class="stack" data-in-use={draft ? "" : undefined} onSubmit={save}>
      <input aria-label="Chapter" placeholder="Begin a chapter here" maxLength={100} {...field("chapter")} />
      <input aria-label="Tags" placeholder="Tags, with commas between" {...field("tags")} />
      {stale && (
        <p class="hint" role="status">
          Someone changed this meanwhile. Their chapter is “{saved.chapter}”, and their tags are “{saved.tags}”.
        </p>
      )}
      {draft && (
        <div class="row">
          <button type="submit">Save chapter and tags</button>
          <button type="button" class="plain" onClick={() => setDraft(undefined)}>
            Cancel
          </button>
        </div>
      )}
    </form>
  );
}

function Comments({ loom, actions }: Props) {
  const [text, setText] = useState("");
  const { id, comments } = loom.node.value;
  const path = { ...loom.ids, node_id: id };
  const post = async (event: SubmitEvent) => {
    event.preventDefault();
    const request = () => api("POST /curation/trees/{tree_id}/nodes/{node_id}/comments", { path, body: { text } });
    if (!actions.busy.value && (await actions.change(request))) setText((latest) => latest.replace(text, ""));
  };
  const remove = (comment_id: number) =>
    actions.change(() =>
      api("DELETE /curation/trees/{tree_id}/nodes/{node_id}/comments/{comment_id}", { path: { ...path, comment_id } }),
    );
  return (
    <>
      {comments?.map(({ id, by, text }) => (
        <p key={id} class="comment">
          <b>{by}</b> {text}
          {loom.editable.value && by === loom.me && (
            <button type="button" class="plain" onClick={() => remove(id)}>
              Delete
            </button>
          )}
        </p>
      ))}
      {loom.editable.value && (
        <form class="row" data-in-use={text ? "" : undefined} onSubmit={post}>
          <input
            class="grow"
            required
            maxLength={2000}
            aria-label="Comment"
            placeholder="Comment"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <button type="submit">Post</button>
        </form>
      )}
    </>
  );
}

function EarlierPrompts({ loom }: { loom: Loom }) {
  const { answer } = useQuery(loom, "GET /curation/trees/{tree_id}/earlier-prompts", { path: loom.ids }, PAUSE_MS, [
    loom.node.value.revision,
  ]);
  return (
    <>
      {answer?.map(({ id, text, replaced_at }) => (
        <details key={id}>
          <summary>The prompt before {new Date(replaced_at).toLocaleString()}</summary>
          <p class="prose">{text}</p>
        </details>
      ))}
    </>
  );
}
