/** Classifying a whole file, and downloading the result. */
import { api } from "../shared/api";
import { JobStatus, useJob } from "../shared/Job";
import { useAction } from "../shared/useAction";
import { type Props, pathOf } from "./calls";
import type { Batch } from "./types";
import { TABLES } from "./Upload";

export function Batches({ state }: Props) {
  const { busy, problem, submit } = useAction();
  if (!state.editable && !state.batches.length) return null;
  return (
    <details>
      <summary>Classify a whole file</summary>
      {state.editable && (
        <form
          class="row end spaced"
          aria-busy={busy}
          onSubmit={submit((fields) => api("POST", pathOf(state.id, "batches"), fields))}
        >
          <input type="file" name="file" accept={TABLES} required aria-label="File to classify" />
          <input name="text_column" placeholder="Text column (guessed)" aria-label="Text column" />
          <button type="submit">Classify</button>
        </form>
      )}
      {problem}
      <ul class="list">
        {state.batches.map((batch) => (
          <li key={batch.id}>
            <span class="grow">{batch.name}</span>
            {batch.done ? (
              <a href={`/api/v1/${pathOf(state.id, `batches/${batch.id}`)}`}>Download</a>
            ) : (
              <Unfinished batch={batch} />
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}

function Unfinished({ batch }: { batch: Batch }) {
  const job = useJob(batch.job_id);
  return job?.state === "cancelled" ? (
    <span class="quiet">Cancelled</span>
  ) : (
    <JobStatus job={job} doing="Classifying" />
  );
}
