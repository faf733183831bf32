/** After the results: each entry move by move, and what the bits bought. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import { Chart, type Figure } from "../shared/Chart";
import { ReplayViewer } from "./ReplayViewer";
import type { Replay, Row, Standings } from "./types";

export function Results({ board }: { board: Standings }) {
  const [replays, setReplays] = useState<Replay[]>([]);
  const [error, setError] = useState("");
  const [chosen, setChosen] = useState(location.hash.slice(1));
  useEffect(() => {
    api("GET /competitions/rounds/{round_id}/replays", { path: { round_id: board.round } }).then(setReplays, (e) =>
      setError(messageOf(e)),
    );
  }, [board.round]);
  const figures = useMemo(() => ({ quality: quality(board), spending: spending(board, replays) }), [board, replays]);
  const row = board.rows.find((each) => each.pseudonym === chosen) ?? board.rows[0];
  const replay = replays.find((each) => each.entry === row?.entry);
  if (!row || !replay) return error ? <p class="notice error">{error}</p> : null;

  const choose = (each: Row) => {
    setChosen(each.pseudonym ?? "");
    history.replaceState(null, "", `#${each.pseudonym}`);
  };
  return (
    <>
      <h2>The entries, move by move</h2>
      <div class="tabs">
        {board.rows.map((each) => (
          <button key={each.entry} type="button" aria-pressed={each === row} onClick={() => choose(each)}>
            {each.team}
          </button>
        ))}
      </div>
      <ReplayViewer key={row.entry} replay={replay} row={row} />
      <div class="pair">
        {figures.quality && (
          <div>
            <h2>Quality against bits</h2>
            <Chart figure={figures.quality} description="Each entry's score, against the bits that it cost" />
          </div>
        )}
        <div>
          <h2>Spending over the text</h2>
          <Chart figure={figures.spending} description="The bits that each entry had spent, token by token" />
        </div>
      </div>
    </>
  );
}

const colour = (index: number) => `var(--series-${(index % 8) + 1})`;

function quality({ rows, measure }: Standings): Figure | null {
  const data = rows.flatMap((row, index) => {
    const value = row.score?.value ?? row.automatic_score;
    if (value === null) return [];
    const [above, below] = [(row.score?.high ?? value) - value, value - (row.score?.low ?? value)];
    return {
      name: row.team,
      x: [row.bits],
      y: [value],
      mode: "markers",
      cliponaxis: false,
      marker: { size: 10, color: colour(index), symbol: row.team_id ? "circle" : "diamond-open" },
      error_y: { array: [above], arrayminus: [below], thickness: 1, color: colour(index) },
    };
  });
  const layout = {
    xaxis: { title: { text: "Bits" }, rangemode: "tozero" },
    yaxis: { title: { text: measure || "Score" } },
  };
  return data.length ? { data, layout: { ...layout, showlegend: rows.length <= 8 } } : null;
}

function spending({ rows }: Standings, replays: Replay[]): Figure {
  const data = rows.map((row, index) => {
    const [x, y] = [[0], [0]];
    for (const step of replays.find((each) => each.entry === row.entry)?.steps ?? []) {
      x.push((x.at(-1) ?? 0) + step.tokens);
      y.push((y.at(-1) ?? 0) + step.price);
    }
    return { name: row.team, x, y, mode: "lines+markers", line: { color: colour(index) } };
  });
  const axes = { xaxis: { title: { text: "Tokens" } }, yaxis: { title: { text: "Bits spent" } } };
  return { data, layout: { ...axes, showlegend: rows.length <= 8 } };
}
