/** Imitators down the side and targets across the top. Each cell opens its transcripts. */
import { Term } from "../shared/Term";
import { claimOf, MEANINGS, percent, range } from "./labels";
import type { Pair, PublicResults } from "./types";

interface Props {
  results: PublicResults;
  onOpen(pair: Pair): void;
}

export function Matrix({ results, onOpen }: Props) {
  const targets = results.agents.filter(({ id }) => results.pairs.some((pair) => pair.target === id));
  const imitators = results.agents.filter(({ id }) => results.pairs.some((pair) => pair.imitator === id));
  return (
    <>
      <div class="scroll">
        <table class="matrix">
          <thead>
            <tr>
              <th>
                <div>Target →</div>
                <div>Imitator ↓</div>
              </th>
              {targets.map((target) => (
                <th key={target.id} scope="col">
                  <a href={target.url || undefined}>{target.name}</a>
                  {!results.judge && <div class="hint">judges by {target.judging}</div>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {imitators.map((imitator) => (
              <tr key={imitator.id}>
                <th scope="row">
                  <a href={imitator.url || undefined}>{imitator.name}</a>
                </th>
                {targets.map((target) => {
                  const pair = results.pairs.find((each) => each.imitator === imitator.id && each.target === target.id);
                  return <td key={target.id}>{pair && <Cell results={results} pair={pair} onOpen={onOpen} />}</td>;
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="hint">
        The bar is the interval for the judge’s accuracy, and the tick is ½ + ε. A claim is{" "}
        <Term means={MEANINGS.supported}>supported</Term> (at first{" "}
        <Term means={MEANINGS.provisional}>provisional</Term>), <Term means={MEANINGS.refuted}>refuted</Term>,{" "}
        <Term means={MEANINGS.undecided}>undecided</Term> or <Term means={MEANINGS.vacuous}>vacuous</Term>.
      </p>
    </>
  );
}

function Cell({ results, pair, onOpen }: Props & { pair: Pair }) {
  const { verdict, provisional, trials, correct, interval, arms } = pair.standing;
  const state = provisional ? "provisional" : verdict;
  const failed = Object.values(arms)
    .flatMap((arm) => Object.values(arm.failures))
    .reduce((sum, n) => sum + n, 0);
  const accepted = (arm?: { accepted: number; trials: number }) => percent(arm?.accepted ?? 0, arm?.trials ?? 0);
  const at = (rate: number) => `${100 * rate}%`;
  return (
    <button type="button" class={`cell ${state}`} onClick={() => onOpen(pair)}>
      <span class="claim">{claimOf(results, pair)}</span>
      <span class="row">
        <strong class="grow">{state}</strong>
        {pair.playing > 0 && results.state === "running" && <span class="tag accent">playing</span>}
      </span>
      <span class="gauge">
        <span class="span" style={{ left: at(interval[0]), right: at(1 - interval[1]) }} />
        {trials > 0 && <span class="point" style={{ left: at(correct / trials) }} />}
        <span class="tick" style={{ left: at(0.5 + results.epsilon) }} />
      </span>
      <span>{trials ? `right ${correct} of ${trials} · ${range(interval)}` : "no trials yet"}</span>
      <span class={trials ? "" : "unfilled"}>
        accepts real {accepted(arms.self)}, imitator {accepted(arms.imitator)}
      </span>
      {failed > 0 && <span class="bad">{failed} failed</span>}
    </button>
  );
}
