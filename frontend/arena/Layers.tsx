/** The ordering as a diagram, with what it leaves open in words. */
import { excerpt } from "../shared/format";
import { nameOf } from "./labels";
import type { Link, PublicResults } from "./types";

const [WIDTH, HEIGHT, GAP, RISE, PAD] = [112, 52, 20, 116, 7];
/** Past this the diagram scrolls, so that its names stay legible. */
const LEAST_SCALE = 0.72;
const LOOP = 28;
const SIGNS = { strict: ">", at_least: "≥", equal: "≈", incomparable: "∥" };
const READINGS = {
  strict: "passes as it, and not the reverse",
  at_least: "passes as it; the reverse is open",
  equal: "each passes as the other",
  incomparable: "incomparable: neither passes",
};

interface Point {
  x: number;
  y: number;
}

function place(layers: number[][][]) {
  const across = (layer: number[][]) => layer.flat().length * (WIDTH + GAP) - GAP;
  const width = Math.max(...layers.map(across), layers.length > 2 ? 2 * WIDTH + 2 * GAP : 0) + 2 * PAD;
  const centres = new Map<number, Point>();
  for (const [depth, layer] of layers.entries()) {
    for (const [index, id] of layer.flat().entries()) {
      const x = (width - across(layer)) / 2 + index * (WIDTH + GAP) + WIDTH / 2;
      centres.set(id, { x, y: 2 * PAD + HEIGHT / 2 + depth * RISE });
    }
  }
  return { width, height: (layers.length - 1) * RISE + HEIGHT + 2 * PAD + LOOP, centres };
}

/** Links within a layer loop below it, and those that skip a layer pass beside it. */
function curve(from: Point, to: Point): string {
  const down = Math.sign(to.y - from.y) * (HEIGHT / 2);
  if (!down) {
    const [y, lean] = [from.y + HEIGHT / 2, Math.sign(to.x - from.x) * 24];
    return `M${from.x + lean},${y} Q${(from.x + to.x) / 2},${y + 1.7 * LOOP} ${to.x - lean},${y + 2}`;
  }
  const aside = Math.abs(to.y - from.y) > RISE ? 1.5 * WIDTH : 0;
  return `M${from.x},${from.y + down} Q${(from.x + to.x) / 2 + aside},${(from.y + to.y) / 2} ${to.x},${to.y - 1.1 * down}`;
}

export function Layers({ results }: { results: PublicResults }) {
  const { layers, links, broken } = results.ordering;
  const { width, height, centres } = place(layers);
  const at = (id?: number) => centres.get(id ?? 0) as Point;
  const name = (id: number) => nameOf(results, id);
  const groups = layers.flat().filter((group) => group.length > 1);
  const within = (link: Link) => groups.some((group) => group.includes(link.above) && group.includes(link.below));
  const unsettled = (centres.size * (centres.size - 1)) / 2 - links.length;
  return (
    <section class="card stack">
      <h2>The ordering</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="scroll" tabIndex={0} aria-label="The diagram">
        <svg
          class="layers"
          viewBox={`0 0 ${width} ${height}`}
          style={{ minWidth: `${LEAST_SCALE * width}px`, maxWidth: `${1.15 * width}px` }}
          role="img"
          aria-label="The layers, which the list below spells out"
        >
          <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0,0 8,4 0,8z" />
          </marker>
          {groups.map((group) => {
            const [first, last] = [at(group[0]), at(group.at(-1))];
            const box = { x: first.x - WIDTH / 2 - PAD, y: first.y - HEIGHT / 2 - PAD, height: HEIGHT + 2 * PAD };
            return <rect key={group[0]} class="group" {...box} width={last.x - first.x + WIDTH + 2 * PAD} rx="14" />;
          })}
          {links
            .filter((link) => !within(link))
            .map(({ above, below, kind }) => (
              <path
                key={`${above} ${below}`}
                class={`link ${kind}`}
                d={curve(at(above), at(below))}
                marker-end={kind === "strict" || kind === "at_least" ? "url(#arrow)" : undefined}
              />
            ))}
          {[...centres].map(([id, { x, y }]) => (
            <g key={id} class="agent" transform={`translate(${x} ${y})`}>
              <title>{name(id)}</title>
              <rect x={-WIDTH / 2} y={-HEIGHT / 2} width={WIDTH} height={HEIGHT} rx="8" />
              <foreignObject x={-WIDTH / 2} y={-HEIGHT / 2} width={WIDTH} height={HEIGHT}>
                <div class="name">{excerpt(name(id), 36)}</div>
              </foreignObject>
            </g>
          ))}
        </svg>
      </section>
      <ul class="relations">
        {links.map(({ above, below, kind }) => (
          <li key={`${above} ${below}`}>
            {name(above)} {SIGNS[kind]} {name(below)} <span class="hint">{READINGS[kind]}</span>
          </li>
        ))}
      </ul>
      <p class="hint">
        Equals share a shaded box. Standing side by side says nothing by itself.
        {unsettled > 0 && ` ${unsettled} of the relations ${unsettled > 1 ? "are" : "is"} open.`}
      </p>
      <h3>Transitivity</h3>
      {broken.length ? (
        <ul class="relations bad">
          {broken.map(([a, b, c]) => (
            <li key={`${a} ${b} ${c}`}>
              {name(a)} ≥ {name(b)} ≥ {name(c)}, yet {name(a)} does not pass as {name(c)}.
            </li>
          ))}
        </ul>
      ) : (
        <p class="quiet">No triple is broken.</p>
      )}
    </section>
  );
}
