/** The form that publishes a path, with a preview of all that a stranger will see. */
import { useMemo, useState } from "preact/hooks";
import { api } from "../shared/api";
import { count } from "../shared/format";
import type { Schema } from "../shared/schema";
import { Problem, useAction } from "../shared/useAction";
import type { Loom } from "./loom";
import { opening } from "./spelling";
import { useQuery } from "./useQuery";

const OPTIONS = [
  ["passed_over", "Show the drafts that were passed over, unless hidden"],
  ["multiverse", "Also share every branch that was continued or marked ✓"],
  ["earlier_versions", "Include earlier versions, which can show words that were edited out"],
] as const;

/** `node` ends the path that was current when Share was opened. */
export function Publish({ loom, node, onPublished }: { loom: Loom; node: number; onPublished(): void }) {
  const [options, setOptions] = useState({ passed_over: true, multiverse: false, earlier_versions: false });
  const [title] = useState(loom.tree.title.value);
  const [attempts, setAttempts] = useState(0);
  const { submit, busy, problem } = useAction();
  const wanted = useMemo(() => ({ node, ...options }), [options, attempts]);
  // The preview does not follow the tree, or words could arrive between reading it and pressing Publish.
  const preview = useQuery(loom, "POST /curation/trees/{tree_id}/previews", { path: loom.ids, body: wanted }, 0, [
    attempts,
  ]);
  const publish = async (fields: FormData) => {
    const [title, byline] = [String(fields.get("title")), String(fields.get("byline"))];
    const body = { ...wanted, title, byline, revision: preview.answer?.revision };
    await api("POST /curation/trees/{tree_id}/pieces", { path: loom.ids, body }).finally(() =>
      setAttempts(attempts + 1),
    );
    onPublished();
  };
  return (
    <form class="stack" aria-busy={busy} onSubmit={submit(publish)}>
      <p class="hint">
        Anyone with the link will see a frozen copy of this preview with its label, and nothing else of the project.
        {loom.unsaved.any.value && " What you have typed and not saved is left out."}
      </p>
      {preview.answer && <Preview preview={preview.answer} fresh={preview.fresh} />}
      <Problem error={preview.error ?? ""} />
      {OPTIONS.map(([name, words]) => (
        <label key={name} class="choice">
          <input
            type="checkbox"
            checked={options[name]}
            onChange={() => setOptions({ ...options, [name]: !options[name] })}
          />{" "}
          {words}
        </label>
      ))}
      <div class="fields">
        <label class="field">
          Title <input name="title" maxLength={100} defaultValue={title} />
        </label>
        <label class="field">
          Byline <input name="byline" maxLength={100} placeholder="None" />
        </label>
      </div>
      {problem}
      <div>
        <button type="submit" class="primary" disabled={!preview.fresh || !preview.answer}>
          {busy ? "Working…" : "Publish this path"}
        </button>
      </div>
    </form>
  );
}

function Preview({ preview, fresh }: { preview: Schema<"curation.PiecePreview">; fresh: boolean }) {
  const { stretches, headline, passed_over: others, branches } = preview;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="card preview" aria-label="Preview" aria-busy={!fresh} tabIndex={0}>
      <p class="prose">
        {stretches.map(([origin, text]) => (
          <span class={origin}>{text}</span>
        ))}
      </p>
      <p class="hint">{headline}</p>
      {others.length > 0 && <h4>{count(others.length, "draft")} passed over</h4>}
      {others.map((text) => (
        <p class="prose">{opening(text) || "(nothing)"}</p>
      ))}
      {branches.length > 0 && <h4>{count(branches.length, "step")} on other branches</h4>}
      {branches.map((text) => (
        <p class="prose">{opening(text) || "(nothing)"}</p>
      ))}
    </section>
  );
}
