/** Classifying a whole file, and downloading the result. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { Dialog } from "../shared/Dialog";
import { count } from "../shared/format";
import { JobStatus, useJob } from "../shared/Job";
import { linkTo, type Props, pathOf } from "./calls";
import type { Batch } from "./types";
import { Upload } from "./Upload";

export function Batches({ state }: Props) {
  const [open, setOpen] = useState(false);
  const store = async (body: FormData) => {
    await api("POST /quotes/classifiers/{classifier_id}/batches", { path: pathOf(state), body });
    setOpen(false);
  };
  return (
    <div>
      {state.editable && (
        <button type="button" onClick={() => setOpen(true)}>
          Classify a whole file
        </button>
      )}
      {open && (
        <Dialog title="Classify a whole file" onClose={() => setOpen(false)}>
          <p class="quiet">You get your own table back, row for row, with the guesses in three more columns.</p>
          <Upload
            textOnly
            preview={(body, signal) =>
              api("POST /quotes/classifiers/{classifier_id}/batches/preview", { path: pathOf(state), body, signal })
            }
            store={store}
            action={({ rows }) => `Classify ${count(rows, "row")}`}
          />
        </Dialog>
      )}
      <ul class="list" aria-label="Classified files">
        {state.batches.map((batch) => (
          <li key={batch.id}>
            <span class="grow">{batch.name}</span>
            {batch.done ? (
              <>
                <a href={linkTo(state, `batches/${batch.id}?to=xlsx`)}>Download XLSX</a>
                <a href={linkTo(state, `batches/${batch.id}`)}>Download CSV</a>
              </>
            ) : (
              <Unfinished batch={batch} />
            )}
          </li>
        ))}
      </ul>
    </div>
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
