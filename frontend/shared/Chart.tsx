/** A Plotly chart in the site's theme. Labels stay text, and a colour may be a design token: "var(--accent)". */
import { useEffect, useRef, useState } from "preact/hooks";

export interface Figure {
  data: Record<string, unknown>[];
  layout?: Record<string, unknown>;
}

// biome-ignore lint/suspicious/noExplicitAny: Plotly's events differ by trace type
type Handler = (event: any) => void;

interface Props {
  figure: Figure;
  /** What it shows, for people who cannot see it. */
  description: string;
  onClick?: Handler;
  /** Also turns on the toolbar, for its lasso. */
  onSelect?: Handler;
}

const MARKUP_KEYS = new Set(["hovertemplate", "texttemplate", "bdata"]);
const dark = matchMedia("(prefers-color-scheme: dark)");
const axis = { gridcolor: "var(--line)", zerolinecolor: "var(--line)", linecolor: "var(--line)", automargin: true };
const template = {
  layout: {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: "var(--sans)", color: "var(--quiet)", size: 12 },
    colorway: [1, 2, 3, 4, 5, 6, 7, 8].map((index) => `var(--series-${index})`),
    margin: { l: 8, r: 8, t: 8, b: 8 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hoverlabel: { bgcolor: "var(--raised)", bordercolor: "var(--line)", font: { color: "var(--ink)" } },
    modebar: { bgcolor: "rgba(0,0,0,0)", color: "var(--quiet)", activecolor: "var(--accent)" },
    xaxis: axis,
    yaxis: axis,
  },
};

export function Chart({ figure, description, onClick, onSelect }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const handlers = useRef({ onClick, onSelect });
  handlers.current = { onClick, onSelect };
  const [scheme, setScheme] = useState(dark.matches);

  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const recolour = () => setScheme(dark.matches);
    const resizes = new ResizeObserver(async () => {
      const Plotly = await load();
      if (element.offsetWidth && "data" in element) Plotly.Plots.resize(element);
    });
    dark.addEventListener("change", recolour);
    resizes.observe(element);
    return () => {
      dark.removeEventListener("change", recolour);
      resizes.disconnect();
      load().then((Plotly) => Plotly.purge(element));
    };
  }, []);

  useEffect(() => {
    load().then(async (Plotly) => {
      if (!box.current) return;
      const first = !("data" in box.current);
      const { data, layout } = prepared({ data: figure.data, layout: { ...figure.layout, template } }) as Figure;
      const toolbar = Boolean(handlers.current.onSelect);
      const config = { displayModeBar: toolbar, displaylogo: false, showSendToCloud: false, scrollZoom: false };
      const plot = await Plotly.react(box.current, data, layout, config);
      if (!first) return;
      plot.on("plotly_click", (event: unknown) => handlers.current.onClick?.(event));
      plot.on("plotly_selected", (event: unknown) => handlers.current.onSelect?.(event));
    });
  }, [figure, scheme]);

  const height = figure.layout?.height as number | undefined;
  return (
    <figure class="chart" aria-label={description}>
      <div ref={box} style={{ height: `${height ?? 320}px` }} />
    </figure>
  );
}

// biome-ignore lint/suspicious/noExplicitAny: the partial bundle has no types
let loading: Promise<any> | undefined;

function load() {
  loading ??= (async () => {
    // With this id and class, Plotly adds none of the inline styles that the content security policy forbids.
    const link = Object.assign(document.createElement("link"), {
      id: "plotly.js-style-global",
      className: "no-inline-styles",
      rel: "stylesheet",
      href: "/static/built/plotly.css",
    });
    document.head.append(link);
    return (await import("./plotly")).default;
  })();
  return loading;
}

/** Resolves design tokens, and escapes text, in which Plotly would read markup. A line break stays one. */
function prepared(value: unknown): unknown {
  if (typeof value === "string") {
    const token = /^var\((--[\w-]+)\)$/.exec(value)?.[1];
    const resolved = token && getComputedStyle(document.documentElement).getPropertyValue(token).trim();
    return resolved || value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\n", "<br>");
  }
  if (Array.isArray(value)) return value.map(prepared);
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, MARKUP_KEYS.has(key) ? each : prepared(each)]),
  );
}
