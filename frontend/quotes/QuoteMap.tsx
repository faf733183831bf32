/** The map of the quotes, with search, a lasso, and the place of the last one asked about. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { api } from "../shared/api";
import { Chart, type Figure } from "../shared/Chart";
import { count, excerpt, number } from "../shared/format";
import { Term } from "../shared/Term";
import { type Props, pathOf, useLoaded } from "./calls";
import { MapSelection } from "./MapSelection";
import type { Answer, Point, State } from "./types";

type Colouring = "label" | "guess";

const COLOURED = 7;
const LEGEND = 90;
/** A finger on the map scrolls the page, until the lasso is chosen. */
const TOUCH = matchMedia("(pointer: coarse)").matches;
const wrapped = (text: string): string =>
  excerpt(text, 240)
    .replace(/(.{1,56})(\s|$)/gu, "$1\n")
    .trim();
const hover = ({ label, guess, text }: Point): string =>
  `${label || "No label"}${guess && guess !== label ? `, taken for ${guess}` : ""}:\n${wrapped(text)}`;

export function QuoteMap({ state, answer }: Props & { answer: Answer | null }) {
  const [points, error] = useLoaded(
    (signal) => api("GET /quotes/classifiers/{classifier_id}/map", { path: pathOf(state), signal }),
    `${state.places_of} ${state.report_of} ${state.revision}`,
  );
  // A quote that was asked about before this map was drawn needs placing on it.
  const place = usePlace(state, answer);
  const [search, setSearch] = useState("");
  const [by, setBy] = useState<Colouring>("label");
  const [selected, setSelected] = useState(new Set<number>());
  const found = useMemo(() => {
    const wanted = search.trim().toLowerCase();
    return wanted
      ? (points ?? []).filter(({ text, label }) => `${label} ${text}`.toLowerCase().includes(wanted))
      : null;
  }, [points, search]);
  const figure = useMemo(() => figureOf(state, points ?? [], by, found, place), [points, by, found, place]);

  if (!points?.length)
    return (
      <div class="empty">
        <p>{error || (state.places_of ? "Opening the map…" : "The map is drawn after training.")}</p>
      </div>
    );
  const total = state.labels.reduce((sum, [, rows]) => sum + rows, state.unlabelled);
  return (
    <section class="card stack quote-map" aria-label="Map">
      <div class="row">
        <input
          type="search"
          class="grow"
          placeholder="Search the map"
          aria-label="Search the map"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <select aria-label="Colour" onChange={(event) => setBy(event.currentTarget.value as Colouring)}>
          <option value="label">Colour by label</option>
          <option value="guess">Colour by guess</option>
        </select>
        {found && (
          <button
            type="button"
            disabled={!found.length}
            onClick={() => setSelected(new Set(found.map(({ id }) => id)))}
          >
            Select {count(found.length, "quote")}
          </button>
        )}
      </div>
      <Chart
        figure={figure}
        description="The quotes as points, near those that are like them and coloured by label"
        onSelect={(event) =>
          setSelected(new Set((event?.points ?? []).map((point: { customdata?: number }) => point.customdata)))
        }
      />
      <MapSelection
        state={state}
        points={points.filter(({ id }) => selected.has(id))}
        onDone={() => setSelected(new Set())}
      />
      <p class="hint">
        {points.length < total ? `${count(points.length, "quote")} of the ${number(total)}` : "Every quote"}, laid out
        by{" "}
        <Term means="Like quotes end up close together. Long distances and the sizes of clusters mean little.">
          PCA and t-SNE
        </Term>
        . {TOUCH ? "Choose the lasso and draw" : "Draw"} round some to relabel or export them.
        {place && " The star is your line."}
        {by === "guess" && " Each guess is by a model that never saw that quote."}
      </p>
    </section>
  );
}

function usePlace(state: State, answer: Answer | null): Answer["place"] {
  const [placed, setPlaced] = useState<{ answer: Answer; place: Answer["place"] } | null>(null);
  // The map can arrive while an answer is on its way.
  const unplaced = answer?.place ? null : answer;
  useEffect(() => {
    if (!answer || !state.places_of) return;
    api("POST /quotes/classifiers/{classifier_id}/ask", { path: pathOf(state), body: { text: answer.text } }).then(
      ({ place }) => setPlaced({ answer, place }),
      () => setPlaced({ answer, place: null }),
    );
  }, [state.places_of, unplaced]);
  return placed && placed.answer === answer ? placed.place : (answer?.place ?? null);
}

function figureOf(state: State, points: Point[], by: Colouring, found: Point[] | null, place: Answer["place"]): Figure {
  const named = state.labels.slice(0, state.labels.length > COLOURED + 1 ? COLOURED : undefined).map(([name]) => name);
  const lit = found && new Set(found);
  const trace = (name: string, members: Point[], color: string, symbol = "circle") => ({
    type: "scattergl",
    mode: "markers",
    name: excerpt(name, 24),
    x: members.map(({ x }) => x),
    y: members.map(({ y }) => y),
    customdata: members.map(({ id }) => id),
    text: members.map(hover),
    hoverinfo: "text",
    marker: { color, symbol, size: 6, opacity: lit ? members.map((point) => (lit.has(point) ? 1 : 0.06)) : 0.75 },
  });
  const others = points.filter((point) => point[by] && !named.includes(point[by]));
  const blank = points.filter((point) => !point[by]);
  const data: Figure["data"] = [
    ...named.map((name, at) =>
      trace(
        name,
        points.filter((point) => point[by] === name),
        `var(--series-${at + 1})`,
      ),
    ),
    trace("Other labels", others, "var(--series-8)"),
    trace(`No ${by}`, blank, "var(--quiet)", "circle-open"),
  ].filter(({ x }) => x.length);
  if (place) {
    const marker = { symbol: "star", size: 22, color: "var(--ink)", line: { color: "var(--raised)", width: 1.5 } };
    data.push({
      type: "scattergl", // Any other kind is drawn under the quotes.
      mode: "markers",
      name: "Your line",
      x: [place[0]],
      y: [place[1]],
      marker,
      hoverinfo: "name",
      showlegend: false,
    });
  }
  const axis = { visible: false };
  const legend = { orientation: "h", y: 0, yanchor: "top", itemsizing: "constant", maxheight: LEGEND };
  // WebGL points do not follow a margin that grows and shrinks with the legend, and would run into it.
  const margin = { b: LEGEND + 4, autoexpand: false };
  const flag = {
    text: "Your line",
    font: { color: "var(--ink)" },
    bgcolor: "var(--raised)",
    bordercolor: "var(--ink)",
    borderpad: 3,
    arrowcolor: "var(--ink)",
    standoff: 10,
    ax: 0,
    ay: -45,
  };
  const annotations = place ? [{ ...flag, x: place[0], y: place[1] }] : [];
  return {
    data,
    layout: {
      height: 560,
      dragmode: TOUCH ? false : "lasso",
      xaxis: axis,
      yaxis: axis,
      legend,
      margin,
      annotations,
      uirevision: state.places_of,
    },
  };
}
