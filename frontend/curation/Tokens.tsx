/** The heat map of surprisal, each token's alternatives, and how much of the text the model sees. */
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip } from "@codemirror/view";
import { render } from "preact";
import { useEffect } from "preact/hooks";
import { bits, number } from "../shared/format";
import type { Props } from "./actions";
import { useAnswer } from "./answers";
import { toolExtension } from "./editor";
import { spelled } from "./spelling";
import type { Alternative } from "./types";

/** The bits at which each shade begins. */
const SHADES = [0, 1, 3, 6, 10];

type Surprisals = [node: number, texts: string[], bits: (number | null)[]][];

interface Token {
  node: number;
  /** Among its node's tokens. A character that takes several is one token here. */
  index: number;
  from: number;
  to: number;
  bits: number;
}

interface Details {
  spans: { model: string; ids: number[]; foreign: boolean }[];
  alternatives: Alternative[][];
}

export function Tokens(props: Props) {
  const { loom } = props;
  const { id, state } = loom.node.value;
  const also = [loom.tree.version.value];
  const heat = useAnswer<Surprisals>(loom, ["GET", `/nodes/${id}/surprisals`], 60, also);
  const mayAsk = loom.editable.value && state === "done" && loom.label.value?.node === id && !loom.label.value.unpriced;
  const seen = useAnswer<{ size: number; tokens: number; start: number }>(
    loom,
    mayAsk && ["GET", `/nodes/${id}/window?model=${encodeURIComponent(loom.reader())}`],
    200,
  );
  const window = seen.fresh ? seen.answer : undefined;
  const surprisals = heat.fresh && !loom.pending.edit.value && heat.answer;
  useEffect(() => {
    const unseen = [...loom.text()].slice(0, window?.start ?? 0).join("").length;
    if (surprisals) toolExtension.value = heatMap(props, tokensOf(surprisals), unseen);
    return () => {
      toolExtension.value = [];
    };
  }, [surprisals, window]);
  return (
    <div class="stack">
      <p class="row hint">
        Surprisal in bits:
        {SHADES.map((least, shade) => (
          <span key={least} class={`heat-${shade} swatch`}>
            {least}+
          </span>
        ))}
        Point at a token for its alternatives, and click one to branch there.
      </p>
      {window && (
        <p class="row hint">
          <meter aria-label="Context window" value={window.tokens} max={window.size} />
          {loom.reader()} sees {window.start ? "the last" : "all"} {number(window.tokens)} tokens. Its window holds{" "}
          {number(window.size)}.{window.start > 0 && " What it no longer sees is faint."}
        </p>
      )}
      {(heat.error ?? seen.error) && <p class="bad">{heat.error ?? seen.error}</p>}
    </div>
  );
}

function tokensOf(path: Surprisals): Token[] {
  const tokens: Token[] = [];
  let from = 0;
  for (const [node, texts, prices] of path) {
    let [index, sum] = [0, 0];
    for (const [position, text] of texts.entries()) {
      sum += prices[position] ?? Number.NaN;
      if (!text) continue;
      if (!Number.isNaN(sum)) tokens.push({ node, index, from, to: from + text.length, bits: sum });
      [from, index, sum] = [from + text.length, position + 1, 0];
    }
  }
  return tokens;
}

function heatMap(props: Props, tokens: Token[], unseen: number): Extension {
  const shades = SHADES.map((_, shade) => Decoration.mark({ class: `heat-${shade}` }));
  const marks = tokens.map(({ from, to, bits }) =>
    (
      shades[
        Math.max(
          0,
          SHADES.findLastIndex((least) => bits >= least),
        )
      ] as Decoration
    ).range(from, to),
  );
  if (unseen) marks.push(Decoration.mark({ class: "unread" }).range(0, unseen));
  const hover = hoverTooltip(
    async (_, position, side) => {
      const at = position - (side < 0 ? 1 : 0);
      const token = tokens.find(({ from, to }) => from <= at && at < to);
      const details = token && (await props.loom.call<Details>("GET", `/nodes/${token.node}`).catch(() => null));
      if (!token || !details) return null;
      const dom = document.createElement("div");
      render(<Alternatives {...props} token={token} details={details} />, dom);
      return { pos: token.from, end: token.to, create: () => ({ dom, destroy: () => render(null, dom) }) };
    },
    { hoverTime: 150 },
  );
  return [EditorView.decorations.of(Decoration.set(marks, true)), hover];
}

function Alternatives({ loom, actions, token, details }: Props & { token: Token; details: Details }) {
  const text = loom.text();
  const span = details.spans.flatMap((each) => each.ids.map(() => each))[token.index];
  const position = { node: loom.nodeId.value, at: [...text.slice(0, token.from)].length, model: span?.model };
  const others = (details.alternatives[token.index] ?? []).filter(([, other]) => !other.includes("\ufffd"));
  return (
    <div class="alternatives">
      <p>
        <b>{spelled(text.slice(token.from, token.to))}</b> {bits(token.bits)}
      </p>
      {others.map(([id, other, price]) => (
        <button
          key={id}
          type="button"
          class="plain"
          disabled={!loom.editable.value || span?.foreign}
          onClick={() => actions.zoom([[id]], position)}
        >
          <span>{spelled(other)}</span> {bits(price)}
        </button>
      ))}
      {loom.tree.get(token.node)?.kind === "sampled" && <p class="hint">Plus the bits for passing over this draft.</p>}
    </div>
  );
}
