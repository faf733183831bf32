/** Continuations as nested blocks, each as tall as it is likely. Clicking one zooms in, which commits to it. */
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../shared/api";
import { bits, magnification, number } from "../shared/format";
import type { Props } from "./actions";
import { type Block, chanceOf, DEPTH, grow, overlap, type Wave } from "./blocks";
import { spelled } from "./spelling";
import { useQuery } from "./useQuery";

const MOST_ACCEPTED = 16;
const PAUSE_MS = 40;
const LEGIBLE = 0.026;

const both = (total: number) => `${magnification(total)}, ${bits(total)}`;

export function Wavefunction({ loom, actions }: Props) {
  const [wave, setWave] = useState<Wave & { growing: boolean; error?: string }>();
  const [several, setSeveral] = useState(false);
  const [accepted, setAccepted] = useState<Block[]>([]);
  const [pointed, setPointed] = useState<Block>();
  const position = loom.position();
  const ready = !loom.unsaved.any.value && loom.node.value.state === "done";
  useEffect(() => {
    setWave(undefined);
    setAccepted([]);
    setPointed(undefined);
    if (!ready) return;
    const abort = new AbortController();
    let last: Wave = { blocks: [], stretch: 1 };
    (async () => {
      for await (last of grow(loom, position, abort.signal)) setWave({ ...last, growing: true });
      setWave({ ...last, growing: false });
    })().catch((error) => abort.signal.aborted || setWave({ ...last, growing: false, error: messageOf(error) }));
    return () => abort.abort();
  }, [JSON.stringify(position), ready]);
  const aimed = accepted.length ? accepted : pointed && [pointed];
  const quote = useQuery(
    loom,
    "POST /curation/trees/{tree_id}/zooms/price",
    ready && aimed !== undefined && { path: loom.ids, body: { ...position, zooms: [aimed.map((block) => block.ids)] } },
    PAUSE_MS,
    [loom.priceVersion.value],
  );
  const price = quote.fresh ? quote.answer?.[0]?.total_bits : undefined;
  if (!ready)
    return <p class="hint">{loom.unsaved.any.value ? "Add or save your text first." : "Waiting for the draft…"}</p>;

  const click = (block: Block, event: MouseEvent) => {
    if (!several && !event.shiftKey && !accepted.length) return actions.zoom([block.ids]);
    const others = accepted.filter((each) => !overlap(each, block));
    setAccepted(accepted.includes(block) ? others : [...others, block].slice(-MOST_ACCEPTED));
  };
  const stretch = wave?.stretch ?? 1;
  const rest = 1 - chanceOf(wave?.blocks.filter((block) => block.ids.length === 1) ?? []);
  const label = loom.label.value;
  const total = label?.total_bits ?? 0;
  const step = aimed ? price : (label?.prices[loom.nodeId.value] ?? 0);
  return (
    <>
      <div class="row">
        <span class="hint grow">The likelier a block, the taller. Click one to zoom in and commit to it.</span>
        {accepted.length > 0 && (
          <button type="button" class="primary" onClick={() => actions.zoom(accepted.map((block) => block.ids))}>
            Accept {accepted.length}
            {price !== undefined && ` · ${bits(price)}`}
          </button>
        )}
        <button
          type="button"
          class="plain"
          aria-pressed={several}
          title="Pay for their summed probability, and the server draws among them. Shift-click does the same."
          onClick={() => setSeveral(!several)}
        >
          Accept several
        </button>
      </div>
      {wave?.error && <p class="bad">{wave.error}</p>}
      <div class="wave" data-in-use={accepted.length ? "" : undefined} aria-busy={wave?.growing ?? true}>
        {wave?.blocks.map((block) => (
          <button
            key={block.ids.join()}
            type="button"
            aria-label={`${spelled(block.text)}, ${number(100 * block.chance)}%`}
            aria-pressed={accepted.includes(block)}
            style={{
              top: `${100 * stretch * block.top}%`,
              height: `${100 * stretch * block.chance}%`,
              left: `${(100 * (block.ids.length - 1)) / DEPTH}%`,
              fontSize: `${Math.min(1.3, 0.6 + 4 * stretch * block.chance)}rem`,
            }}
            onClick={(event) => click(block, event)}
            onPointerEnter={() => setPointed(block)}
            onFocus={() => setPointed(block)}
            onPointerLeave={() => setPointed(undefined)}
          >
            {stretch * block.chance >= LEGIBLE && spelled(block.token)}
          </button>
        ))}
      </div>
      <p class="row price zoom-price">
        <span class="grow">
          {pointed
            ? `“${spelled(pointed.text)}”`
            : `The blank part stands for all other tokens: ${Math.round(100 * rest)}%.`}
        </span>
        <span>
          {aimed ? "This step" : "Last step"} <b>{step === undefined ? "…" : both(step)}</b>
        </span>
        {position.at === null && step !== undefined && (
          <span>
            Total <b>{both(total + (aimed ? step : 0))}</b>
          </span>
        )}
      </p>
    </>
  );
}
