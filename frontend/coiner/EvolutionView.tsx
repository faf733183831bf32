/** One run of the naming game, with its adoption curves. */
import { api } from "../shared/api";
import { Chart } from "../shared/Chart";
import { count, number } from "../shared/format";
import { JobStatus } from "../shared/Job";
import { Missing, percent, useLive } from "./hooks";
import type { Evolution } from "./types";

export function EvolutionView({ id, editable }: { id: string; editable: boolean }) {
  const run = useLive(`evolution:${id}`, () =>
    api("GET /coiner/evolutions/{evolution_id}", { path: { evolution_id: id } }),
  );
  if (!run || run === "gone") return <Missing state={run} />;
  const { words, game, rounds } = run;
  const last = rounds.at(-1);
  const x = rounds.map((round) => round.number);
  const xaxis = { title: { text: "Rounds (conversations per agent)" } };
  const adoption = {
    data: words.map((name, index) => ({ name, mode: "lines", x, y: rounds.map((round) => round.shares[index]) })),
    layout: {
      height: 360,
      xaxis,
      yaxis: { title: { text: "Share of the talk" }, range: [0, 1.02], tickformat: ".0%" },
    },
  };
  const memory = {
    data: [
      {
        mode: "lines",
        x,
        y: rounds.map((round) => round.vocabulary / game.agents),
        line: { color: "var(--series-8)" },
      },
    ],
    layout: { height: 200, xaxis, yaxis: { title: { text: "Words per agent" }, rangemode: "tozero" } },
  };
  return (
    <>
      <h1>{headline(run)}</h1>
      <p class="lede">
        {number(game.agents)} agents on a {game.network} network, with seed {game.seed}.
        {game.committed > 0 && ` ${number(game.committed * 100)}% are committed to “${words[game.championed]}”.`}
        {game.established !== null && ` The others start with “${words[game.established]}”.`}
      </p>
      <JobStatus job={run.job} doing="Talking" editable={editable} />
      <Chart figure={adoption} description="Each word’s share of the talk, round by round" />
      <table>
        <thead>
          <tr>
            <th>Word</th>
            <th class="number">Learnt on hearing</th>
            <th class="number">Share now</th>
          </tr>
        </thead>
        <tbody>
          {words.map((word, index) => (
            <tr key={word}>
              <td>{word}</td>
              <td class="number">{percent(game.guessability[index] ?? 0)}</td>
              <td class="number">{percent(last?.shares[index] ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <h2>How many words each agent holds</h2>
      <Chart figure={memory} description="The words that an agent holds, round by round" />
    </>
  );
}

function headline({ words, game, rounds }: Evolution): string {
  const last = rounds.at(-1);
  if (last && last.agreed !== null) return `Everyone says “${words[last.agreed]}” after ${count(last.number, "round")}`;
  return last?.number === game.rounds ? `No agreement after ${count(game.rounds, "round")}` : words.join(", ");
}
