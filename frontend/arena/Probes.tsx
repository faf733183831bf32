/** Whether the agents meet the two conditions for transitivity. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { isOpen, JobStatus, useJob } from "../shared/Job";
import type { Schema } from "../shared/schema";
import { Term } from "../shared/Term";
import { useAction } from "../shared/useAction";
import type { Results } from "./types";

type Probe = Schema<"arena.Probe">;

const AWARE =
  "As a judge, it asks the witness to imitate each other agent, at least ε of the time. This is read from its questions.";
const CONSISTENT =
  "Its imitation does not depend on what was said before the request. This compares the words of 16 fresh replies with 16 after an unrelated conversation.";

export function Probes({ results, editable }: { results: Results; editable: boolean }) {
  const path = { tournament_id: results.id };
  const [probes, setProbes] = useState<Probe[]>([]);
  const [started, setStarted] = useState<string | null>(null);
  const job = useJob(started ?? results.probe_job);
  const { run, problem } = useAction();
  const decided = results.pairs.filter((pair) => pair.standing.verdict !== "undecided").length;
  useEffect(() => {
    api("GET /arena/tournaments/{tournament_id}/probes", { path }).then(setProbes, () => {}); // The next change loads them again.
  }, [results.state, decided, job?.state]);
  const imitators = new Set(results.pairs.map((pair) => pair.imitator)).size - 1;
  const left = imitators - probes.filter((probe) => probe.p_value !== null).length;
  const consistency = ({ p_value: p, error }: Probe) =>
    p === null
      ? error || "not probed"
      : `${p <= results.plan.alpha ? "no" : "no difference found"} (p = ${p.toFixed(3)})`;
  return (
    <section class="card stack">
      <h2>Probes</h2>
      <p class="quiet">With self-querying, the ordering is transitive among agents that meet both conditions.</p>
      <table>
        <thead>
          <tr>
            <th>Agent</th>
            <th>
              <Term means={AWARE}>Turing-aware</Term>
            </th>
            <th>
              <Term means={CONSISTENT}>Turing-consistent</Term>
            </th>
          </tr>
        </thead>
        <tbody>
          {probes.map(({ awareness, ...probe }, index) => (
            <tr key={index}>
              <td>{probe.name}</td>
              <td>
                {awareness?.answer ?? "has not judged"}
                {awareness && (
                  <div class="hint">
                    asked for {awareness.of} in {awareness.asked} of {awareness.trials}
                  </div>
                )}
              </td>
              <td>{consistency({ awareness, ...probe })}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <JobStatus job={job} doing="Probing" editable={editable} />
      {editable && left > 0 && !(job && isOpen(job)) && (
        <div class="row">
          <button
            type="button"
            onClick={() =>
              run(async () => setStarted((await api("POST /arena/tournaments/{tournament_id}/probes", { path })).id))
            }
          >
            Probe consistency
          </button>
          <span class="hint">It takes {32 * left} replies.</span>
        </div>
      )}
      {problem}
    </section>
  );
}
