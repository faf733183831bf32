/** The confusion matrix. A cell opens its quotes. */
import { useMemo, useState } from "preact/hooks";
import { Chart } from "../shared/Chart";
import { Dialog } from "../shared/Dialog";
import { excerpt } from "../shared/format";
import type { Props } from "./calls";
import { QuoteList } from "./QuoteList";
import { Scroller } from "./Scroller";
import type { Report } from "./types";

const MOST_LABELS = 20;
const MISTAKES = 6;

export function Confusion({ state, report }: Props & { report: Report }) {
  const [cell, setCell] = useState<{ label: string; guess: string } | null>(null);
  const mistakes = report.confusion.filter(([label, guess]) => label !== guess);
  const { labels, figure } = useMemo(() => {
    const all = report.labels.map(({ label }) => label);
    const shown = new Set([...mistakes.flatMap((cell) => [cell[0], cell[1]]), ...all]);
    const confused = [...shown].slice(0, MOST_LABELS);
    const labels = all.filter((label) => confused.includes(label));
    return { labels, figure: figureOf(report, labels) };
  }, [report]);
  return (
    <>
      <Scroller name="The confusion matrix">
        <div class={labels.length > 8 ? "many-labels" : undefined}>
          <Chart
            figure={figure}
            description="How many held-out quotes of each label got each guess"
            onClick={({ points: [{ x, y }] }) => setCell({ label: labels[y] ?? "", guess: labels[x] ?? "" })}
          />
        </div>
      </Scroller>
      <p class="hint">
        {labels.length < report.labels.length && `The ${labels.length} most confused labels. `}
        Click a cell to read its quotes{mistakes.length ? ", or one of the commonest mistakes:" : "."}
      </p>
      <div class="row">
        {mistakes.slice(0, MISTAKES).map(([label, guess, count]) => (
          <button key={`${label}\n${guess}`} type="button" class="plain" onClick={() => setCell({ label, guess })}>
            {label} taken for {guess} · {count}
          </button>
        ))}
      </div>
      {cell && (
        <Dialog title={`${cell.label}, taken for ${cell.guess}`} onClose={() => setCell(null)}>
          <QuoteList state={state} filter={cell} none="That never happened." />
        </Dialog>
      )}
    </>
  );
}

function figureOf(report: Report, labels: string[]) {
  const counts = new Map(report.confusion.map(([label, guess, count]) => [JSON.stringify([label, guess]), count]));
  const held = new Map(report.labels.map(({ label, held_out }) => [label, held_out]));
  const grid = <T,>(value: (count: number, label: string, guess: string) => T) =>
    labels.map((label) => labels.map((guess) => value(counts.get(JSON.stringify([label, guess])) ?? 0, label, guess)));
  const ticks = { tickvals: [...labels.keys()], ticktext: labels.map((label) => excerpt(label, 16)), ticks: "" };
  const axis = { ...ticks, showgrid: false, zeroline: false, fixedrange: true };
  const heatmap = {
    type: "heatmap",
    z: grid((count, label) => count / (held.get(label) || 1)),
    zmin: 0,
    zmax: 1,
    text: grid((count) => (count ? String(count) : "")),
    texttemplate: "%{text}",
    hovertext: grid((count, label, guess) => `${label}, taken for ${guess}: ${count}`),
    hoverinfo: "text",
    colorscale: [
      [0, "var(--sunken)"],
      [1, "var(--accent)"],
    ],
    showscale: false,
    xgap: 1,
    ygap: 1,
  };
  return {
    data: [heatmap],
    layout: {
      height: 200 + 20 * labels.length,
      xaxis: { ...axis, autotickangles: [0, -90], title: { text: "Guess", standoff: 12 } },
      yaxis: { ...axis, title: { text: "Label", standoff: 12 }, autorange: "reversed" },
    },
  };
}
