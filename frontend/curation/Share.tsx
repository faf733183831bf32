/** Publishing the current path, and exporting it or the tree. */
import { useState } from "preact/hooks";
import { messageOf } from "../shared/api";
import { Copy } from "../shared/Copy";
import { Dialog } from "../shared/Dialog";
import { useAnswer } from "./answers";
import type { Loom } from "./loom";

const FORMATS = [
  ["markdown", "This path as Markdown"],
  ["html", "This path as HTML"],
  ["treadle", "The tree, whole"],
  ["loom", "The tree, for Loom"],
];

interface Piece {
  id: string;
  title: string;
  headline: string;
  offered: boolean;
  url: string;
}

export function Share({ loom, lent, owner }: { loom: Loom; lent: boolean; owner: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="plain" onClick={() => setOpen(true)}>
        Share
      </button>
      {open && (
        <Dialog title="Share" onClose={() => setOpen(false)}>
          {!lent && <Publishing loom={loom} owner={owner} />}
          <h3>Download</h3>
          <div class="row">
            {FORMATS.map(([to, name]) => (
              <a
                key={to}
                class="button"
                href={`/api/v1/curation/trees/${loom.id}/export?to=${to}&node=${loom.nodeId.value}`}
              >
                {name}
              </a>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

function Publishing({ loom, owner }: { loom: Loom; owner: boolean }) {
  const [changes, setChanges] = useState(0);
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  const pieces = useAnswer<Piece[]>(loom, ["GET", "/pieces"], 0, [changes]).answer ?? [];
  const send = async (method: string, path: string, body?: object) => {
    setBusy(true);
    setError("");
    await loom.call(method, `/pieces${path}`, body).catch((failure) => setError(messageOf(failure)));
    setBusy(false);
    setChanges((count) => count + 1);
  };
  const publish = (event: SubmitEvent) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const options = { passed_over: form.has("passed_over"), multiverse: form.has("multiverse") };
    send("POST", "", { ...Object.fromEntries(form), ...options, node: loom.nodeId.value });
  };
  return (
    <div class="stack">
      {loom.editable.value && (
        <form class="stack" aria-busy={busy} onSubmit={publish}>
          <p class="hint">
            Anyone with the link will see a frozen copy of this path with its label, and nothing else of the project.
            {loom.pending.any.value && " What you have typed and not saved is left out."}
          </p>
          <div class="fields">
            <label class="field">
              Title <input name="title" maxLength={100} defaultValue={loom.tree.title.value} />
            </label>
            <label class="field">
              Byline <input name="byline" maxLength={100} placeholder="None" />
            </label>
          </div>
          <label class="choice">
            <input type="checkbox" name="passed_over" defaultChecked /> Show the drafts that were passed over, unless
            hidden
          </label>
          <label class="choice">
            <input type="checkbox" name="multiverse" /> Also share every branch that was continued or marked ✓
          </label>
          <div>
            <button type="submit" class="primary">
              {busy ? "Working…" : "Publish this path"}
            </button>
          </div>
        </form>
      )}
      {error && (
        <p class="notice error" role="alert">
          {error}
        </p>
      )}
      {pieces.map(({ id, title, headline, offered, url }) => (
        <div key={id} class="card stack">
          <div class="row">
            <span class="grow">
              <a href={url}>{title}</a> <span class="quiet">{headline}</span>
            </span>
            <button type="button" class="plain danger" onClick={() => send("DELETE", `/${id}`)}>
              Unpublish
            </button>
          </div>
          <Copy value={location.origin + url} label="Public link" />
          {owner && (
            <label class="choice">
              <input
                type="checkbox"
                checked={offered}
                onChange={() => send("PATCH", `/${id}`, { offered: !offered })}
              />
              Offer it to the home page's gallery
            </label>
          )}
        </div>
      ))}
    </div>
  );
}
