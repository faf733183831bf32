/** Transcripts: the newest as they stream, and those of one pair. */
import { useEffect, useState } from "preact/hooks";
import { api } from "../shared/api";
import { Dialog } from "../shared/Dialog";
import { follow } from "../shared/live";
import { claimOf, MEANINGS, nameOf, percent, range } from "./labels";
import { Talk } from "./Talk";
import type { Pair, Results, Trial } from "./types";

const PAGE = 20;
const LIVE = 3;
const FILTERS = { all: "All", fooled: "Fooled", caught: "Caught", self: "Self arm", failed: "Failed" };

type Filter = keyof typeof FILTERS;
type Query = { pair?: number; show?: Filter; offset?: number };

/** A page of trials, fetched again with each new `results`. */
function useTrials(results: Results, query: Query): Trial[] | null {
  const key = JSON.stringify(query);
  const [found, setFound] = useState<{ key: string; trials: Trial[] } | null>(null);
  useEffect(() => {
    let wanted = true;
    api("GET /arena/tournaments/{tournament_id}/trials", { path: { tournament_id: results.id }, query }).then(
      (trials) => wanted && setFound({ key, trials }),
      () => {}, // The page says when the connection is down, and loads again after it.
    );
    return () => {
      wanted = false;
    };
  }, [results, key]);
  return found?.key === key ? found.trials : null;
}

function outcomeOf({ arm, guess, failure }: Trial, running: boolean): string {
  if (failure) return `failed: ${failure.replace("_", " ")}`;
  if (!guess) return running ? "under way" : "paused";
  if (arm === "self") return guess === "self" ? "accepted" : "wrongly rejected";
  return guess === "self" ? "fooled the judge" : "caught";
}

function Transcript({ results, trial, typing }: { results: Results; trial: Trial; typing?: string }) {
  const pair = results.pairs.find(({ id }) => id === trial.pair);
  if (!pair) return null;
  const target = nameOf(results, pair.target);
  return (
    <article class="trial">
      <div class="row">
        <span class="quiet grow">
          {trial.number + 1}.{" "}
          {trial.arm === "self" ? `${target} as itself` : `${nameOf(results, pair.imitator)} as ${target}`}
        </span>
        <span class={`tag ${trial.guess && trial.guess !== trial.arm ? "accent" : ""}`}>
          {outcomeOf(trial, results.state === "running")}
        </span>
      </div>
      <Talk lines={trial.lines}>
        {typing && !trial.guess && !trial.failure && (
          <>
            <dt>Writing</dt>
            <dd>{typing.trimStart()}</dd>
          </>
        )}
      </Talk>
      {trial.error && <p class="bad">{trial.error}</p>}
    </article>
  );
}

export function Newest({ results }: { results: Results }) {
  const trials = useTrials(results, {})?.slice(0, LIVE);
  const [typing, setTyping] = useState<Record<string, string>>({});
  useEffect(
    () =>
      follow("typing", results.id, {
        snapshot: async () => setTyping({}),
        on: { typing: setTyping },
      }),
    [],
  );
  if (!trials?.length) return null;
  return (
    <section>
      <h2>{results.state === "running" ? "Now playing" : "The last trials"}</h2>
      <div class="cards newest">
        {trials.map((trial) => (
          <div key={trial.id} class="card">
            <Transcript results={results} trial={trial} typing={typing[trial.id]} />
          </div>
        ))}
      </div>
    </section>
  );
}

export function PairDialog({ results, pair, onClose }: { results: Results; pair: Pair; onClose(): void }) {
  const [{ show, offset }, setView] = useState({ show: "all" as Filter, offset: 0 });
  const trials = useTrials(results, { pair: pair.id, show, offset });
  const { verdict, provisional, reason, correct, interval, arms, trials: total } = pair.standing;
  const judge = results.judge ?? results.agents.find(({ id }) => id === pair.target);
  return (
    <Dialog title={claimOf(results, pair)} onClose={onClose}>
      <p>
        <strong>{provisional ? "provisional" : verdict}.</strong>{" "}
        {reason || MEANINGS[provisional ? "provisional" : verdict]}
      </p>
      <p class="quiet">
        Judging by {judge?.judging}, {judge?.name} was right in {correct} of {total} trials. Its true rate is within{" "}
        {range(interval)}.
      </p>
      <table>
        <thead>
          <tr>
            <th>Arm</th>
            <th class="number">Accepted</th>
            <th>Failed</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(arms).map(([arm, { accepted, trials, failures }]) => (
            <tr key={arm}>
              <td>{arm}</td>
              <td class="number">
                {accepted} of {trials} ({percent(accepted, trials)})
              </td>
              <td>
                {Object.entries(failures)
                  .map(([kind, n]) => `${n} ${kind.replace("_", " ")}`)
                  .join(", ") || "none"}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="row">
        {Object.entries(FILTERS).map(([key, label]) => (
          <button
            key={key}
            type="button"
            class="plain"
            aria-pressed={key === show}
            onClick={() => setView({ show: key as Filter, offset: 0 })}
          >
            {label}
          </button>
        ))}
      </p>
      {trials?.map((trial) => (
        <Transcript key={trial.id} results={results} trial={trial} />
      ))}
      {trials?.length === 0 && <p class="quiet">There are no {offset ? "more" : "such"} trials.</p>}
      <div class="row">
        {offset > 0 && (
          <button type="button" onClick={() => setView({ show, offset: offset - PAGE })}>
            Earlier
          </button>
        )}
        {trials?.length === PAGE && (
          <button type="button" onClick={() => setView({ show, offset: offset + PAGE })}>
            Later
          </button>
        )}
      </div>
    </Dialog>
  );
}
