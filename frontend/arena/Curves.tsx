/** Accuracy against the number of turns, and a closed loop's fooling rate. */
import { useMemo } from "preact/hooks";
import { Chart, type Figure } from "../shared/Chart";
import { claimOf, nameOf } from "./labels";
import type { PublicResults, Share } from "./types";

/** A line with error bars. `aside` moves it sideways, so that its bars do not hide another line's. */
function trace(name: string, shares: Share[], aside = 0) {
  const rates = shares.map(({ hits, trials }) => (trials ? hits / trials : null));
  const reach = (side: 0 | 1) => shares.map(({ interval }, index) => Math.abs(interval[side] - (rates[index] ?? 0)));
  return {
    type: "scatter",
    mode: "lines+markers",
    name,
    x: shares.map((_, index) => index + 1 + aside),
    cliponaxis: false,
    hoverinfo: "y+name",
    y: rates,
    error_y: { array: reach(1), arrayminus: reach(0), thickness: 1, width: 3 },
  };
}

function figure(data: Figure["data"], x: string, y: string): Figure {
  const yaxis = { title: { text: y }, range: [0, 1.03], tickformat: ".0%" };
  return { data, layout: { xaxis: { title: { text: x }, dtick: 1 }, yaxis } };
}

const isReal = (results: PublicResults, imitator: number) => !results.agents.find(({ id }) => id === imitator)?.control;

export function ByTurn({ results }: { results: PublicResults }) {
  const chart = useMemo(() => {
    const pairs = results.pairs.filter((pair) => pair.standing.trials && isReal(results, pair.imitator));
    return figure(
      pairs.map((pair, at) => trace(claimOf(results, pair), pair.by_turn, 0.15 * ((at + 0.5) / pairs.length - 0.5))),
      "Turns",
      "The judge is right",
    );
  }, [results]);
  return (
    <section class="card stack">
      <h2>Accuracy by turns</h2>
      <Chart figure={chart} description="Each judge’s accuracy after each number of turns" />
      <p class="hint">A side copy of the judge gives a verdict after each turn. The bars are 95% Wilson intervals.</p>
    </section>
  );
}

export function FoolingRate({ results }: { results: PublicResults }) {
  const rounds = results.pairs.filter((pair) => isReal(results, pair.imitator));
  const chart = useMemo(
    () =>
      figure(
        [
          trace(
            "Fooled",
            rounds.map((pair) => pair.fooled),
          ),
        ],
        "Round",
        "The judge is fooled",
      ),
    [results],
  );
  const told = rounds.map(({ imitator, fooled }) => `${nameOf(results, imitator)}: ${fooled.hits} of ${fooled.trials}`);
  return (
    <section class="card stack">
      <h2>Fooling rate</h2>
      <Chart figure={chart} description={`The fooling rate of each round. ${told.join("; ")}`} />
      <p class="hint">Each round is a new version, measured on fresh trials. The bars are 95% Wilson intervals.</p>
    </section>
  );
}
