/** A job's place in the queue, its progress, its error, and Cancel. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "./api";
import { follow } from "./live";
import type { Schema } from "./schema";

/** Each kind of job has its own result, which the API's description does not give. */
export type Job<Result = unknown> = Omit<Schema<"jobs.JobOut">, "result"> & { result: Result };

const QUEUE_POLL_MS = 1500;

export const isOpen = (job: Job): boolean => job.state === "queued" || job.state === "running";

export function useJob<Result = unknown>(id: string | null): Job<Result> | null {
  const [job, setJob] = useState<Job<Result> | null>(null);
  const load = async () => id && update(await api("GET /jobs/{job_id}", { path: { job_id: id } }));
  // An ended job never reopens, whatever order the news arrives in.
  const update = (news: Job) =>
    setJob((known) => (known?.id === news.id && !isOpen(known) ? known : (news as Job<Result>)));
  useEffect(() => (id ? follow("job", id, { snapshot: load, on: { job: update } }) : undefined), [id]);
  useEffect(() => {
    if (job?.state !== "queued") return;
    const timer = setInterval(() => load().catch(() => {}), QUEUE_POLL_MS); // Other jobs move it up, with no event.
    return () => clearInterval(timer);
  }, [id, job?.state]);
  return job?.id === id ? job : null;
}

interface Props {
  job: Job | null;
  doing?: string;
  /** False for someone who may only watch. */
  editable?: boolean;
}

export function JobStatus({ job, doing = "Working", editable = true }: Props) {
  const [error, setError] = useState("");
  if (job?.state === "failed")
    return (
      <p class="notice error" role="alert">
        {job.message}
      </p>
    );
  if (!job || !isOpen(job)) return null;
  const waiting = job.state === "queued" && job.position;
  const cancel = () =>
    api("POST /jobs/{job_id}/cancel", { path: { job_id: job.id } }).catch((failure) => setError(messageOf(failure)));
  return (
    <div class="job" role="status">
      <progress aria-label={doing} {...(job.progress === null ? {} : { value: job.progress })} />
      <span class="grow">
        {error || (waiting ? `Number ${job.position} in the queue` : job.message || `${doing}…`)}
      </span>
      {editable && (
        <button type="button" class="plain" onClick={cancel}>
          Cancel
        </button>
      )}
    </div>
  );
}
