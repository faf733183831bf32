/** A job's place in the queue, its progress, its error, and Cancel. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "./api";
import { follow } from "./live";

export interface Job<Result = unknown> {
  id: string;
  kind: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  position: number | null;
  progress: number | null;
  message: string;
  result: Result;
}

const QUEUE_POLL_MS = 1500;

export const isOpen = (job: Job): boolean => job.state === "queued" || job.state === "running";

export function useJob<Result = unknown>(id: string | null): Job<Result> | null {
  const [job, setJob] = useState<Job<Result> | null>(null);
  const load = async () => update(await api<Job<Result>>("GET", `jobs/${id}`));
  // An ended job never reopens, whatever order the news arrives in.
  const update = (news: Job<Result>) => setJob((known) => (known?.id === news.id && !isOpen(known) ? known : news));
  useEffect(() => (id ? follow(`job:${id}`, { snapshot: load, event: (_, news) => update(news) }) : undefined), [id]);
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
  const cancel = () => api("POST", `jobs/${job.id}/cancel`).catch((failure) => setError(messageOf(failure)));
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
