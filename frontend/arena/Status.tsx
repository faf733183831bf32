/** Where a tournament stands, and the buttons that pause it, resume it and export it. */
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import { Dialog } from "../shared/Dialog";
import { count, number } from "../shared/format";
import { useJob } from "../shared/Job";
import { useAction } from "../shared/useAction";
import { CapFields, numbersOf } from "./NumberField";
import type { Results } from "./types";
import { dollars } from "./words";

const EXPORTS = { jsonl: "JSONL", csv: "CSV", pairs: "Training pairs" };

export function Status({ results, editable }: { results: Results; editable: boolean }) {
  const path = `arena/tournaments/${results.id}`;
  const running = results.state === "running";
  const job = useJob(running ? results.job : null);
  const [raising, setRaising] = useState(false);
  const { run, problem } = useAction();
  const act = (verb: string, body = {}) =>
    run(() => api("POST", `${path}/${verb}`, body).then(() => setRaising(false)));
  const trials = results.pairs.reduce((sum, pair) => sum + pair.standing.trials, 0);
  const spent = [count(trials, "trial"), `${number(results.tokens)} tokens`, results.cost && dollars(results.cost)];
  const queued = job?.state === "queued" && job.position && !trials && `Number ${job.position} in the queue.`;
  const undecided = results.pairs.some((pair) => pair.standing.verdict === "undecided");
  const trouble = results.state === "paused" && results.message;
  const news = running ? queued || job?.message : !trouble && results.message;
  return (
    <>
      <div class="job row">
        {running && <progress aria-label="Progress" {...(job?.progress == null ? {} : { value: job.progress })} />}
        <span class={`tag ${running ? "accent" : ""}`}>{results.state}</span>
        <span class="grow news">{news}</span>
        {trials > 0 && <span>{spent.filter(Boolean).join(" · ")}</span>}
        {editable && results.state !== "finished" && (
          <button type="button" onClick={() => act(running ? "pause" : "resume")}>
            {running ? "Pause" : "Resume"}
          </button>
        )}
        {editable && !running && undecided && (
          <button type="button" onClick={() => setRaising(true)}>
            Raise the caps
          </button>
        )}
        {Object.entries(EXPORTS).map(([form, label]) => (
          <a key={form} class="button plain" href={`/api/v1/${path}/export?form=${form}`} download>
            ↓ {label}
          </a>
        ))}
      </div>
      {trouble && (
        <p class="notice error" role="alert">
          {trouble}
        </p>
      )}
      {!raising && problem}
      {raising && (
        <Dialog title="Raise the caps" onClose={() => setRaising(false)}>
          <form
            class="stack"
            onSubmit={(event) => {
              event.preventDefault();
              act("resume", numbersOf(event.currentTarget));
            }}
          >
            <p class="quiet">The test stays valid however often you stop and go on.</p>
            <CapFields caps={results.plan} />
            <div>
              <button type="submit" class="primary">
                Go on
              </button>
            </div>
            {problem}
          </form>
        </Dialog>
      )}
    </>
  );
}
