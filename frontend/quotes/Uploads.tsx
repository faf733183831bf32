/** Adding quotes to a classifier, and undoing an addition. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { Dialog } from "../shared/Dialog";
import { count, number } from "../shared/format";
import type { Schema } from "../shared/schema";
import { useAction } from "../shared/useAction";
import { type Props, pathOf, useLoaded } from "./calls";
import { Upload } from "./Upload";

type Existing = "keep" | "update" | "add";
type Overlap = Schema<"quotes.AdditionPreview">;

export function AddQuotes({ state, onClose }: Props & { onClose(): void }) {
  const [existing, setExisting] = useState<Existing>("keep");
  const store = async (body: FormData) => {
    body.set("existing", existing);
    await api("POST /quotes/classifiers/{classifier_id}/quotes", { path: pathOf(state), body });
    onClose();
  };
  const action = ({ rows, already, differing }: Overlap) => {
    const added = existing === "add" ? rows : rows - already;
    const updated = existing === "update" ? differing : 0;
    if (!updated) return added ? `Add ${count(added, "quote")}` : null;
    return `${added ? `Add ${count(added, "quote")} and update` : "Update"} ${count(updated, "label")}`;
  };
  const option = (value: Existing, title: string) => (
    <label class="choice">
      <input type="radio" name="existing" checked={existing === value} onChange={() => setExisting(value)} />
      {title}
    </label>
  );
  const overlap = ({ already, differing }: Overlap) =>
    already > 0 && (
      <fieldset>
        <legend>
          {count(already, "quote")} {already === 1 ? "is" : "are"} already here
          {differing > 0 && `, ${number(differing)} with another label`}
        </legend>
        {option("keep", "Leave them as they are")}
        {differing > 0 && option("update", "Update their labels from the file")}
        {option("add", "Add them again")}
      </fieldset>
    );
  return (
    <Dialog title="Add quotes" onClose={onClose}>
      <Upload
        preview={(body, signal) =>
          api("POST /quotes/classifiers/{classifier_id}/preview", { path: pathOf(state), body, signal })
        }
        store={store}
        action={action}
        more={overlap}
      />
    </Dialog>
  );
}

export function Uploads({ state }: Props) {
  const [uploads] = useLoaded(
    (signal) => api("GET /quotes/classifiers/{classifier_id}/uploads", { path: pathOf(state), signal }),
    state.revision,
  );
  const { busy, problem, run } = useAction();
  if (!uploads?.length) return null;
  const undo = ({ id, name, added, relabelled }: Schema<"quotes.UploadOut">) =>
    confirm(`Undo “${name}”? That deletes ${count(added, "quote")} and restores ${count(relabelled, "label")}.`) &&
    run(() =>
      api("DELETE /quotes/classifiers/{classifier_id}/uploads/{upload_id}", {
        path: { ...pathOf(state), upload_id: id },
      }),
    );
  return (
    <details class="spaced" open={uploads.length < 3}>
      <summary>Added since it was made</summary>
      <ul class="list" aria-label="Uploads">
        {uploads.map((upload) => (
          <li key={upload.id}>
            <strong>{upload.name}</strong>
            <span class="quiet grow">
              {count(upload.added, "quote")} added
              {upload.relabelled > 0 && `, ${count(upload.relabelled, "label")} updated`} ·{" "}
              {upload.by ?? "a former member"}
            </span>
            {upload.undoable && (
              <button type="button" class="plain" disabled={busy} onClick={() => undo(upload)}>
                Undo
              </button>
            )}
          </li>
        ))}
      </ul>
      {problem}
    </details>
  );
}
