/** The options for the next step, each with the price of taking it. */
import { useEffect, useRef } from "preact/hooks";
import { bits, count, excerpt } from "../shared/format";
import { JobStatus, useJob } from "../shared/Job";
import type { Props } from "./actions";
import type { Loom } from "./loom";
import { dropFocus, options } from "./navigation";
import { PassedOver } from "./PassedOver";
import { opening } from "./spelling";
import type { Node } from "./types";
import { useQuery } from "./useQuery";

const MARKS = [
  ["satisfactory", "✓", "Satisfactory"],
  ["bookmarked", "★", "Bookmark"],
  ["hidden", "✕", "Hide"],
] as const;

const LONGEST = 2500;

const shortened = (text: string) => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);

export function Drafts({ loom, actions }: Props) {
  const { nodes, ahead, hidden } = options(loom);
  const shown = !ahead && nodes.length === 1 && !hidden && nodes[0]?.kind !== "sampled" ? [] : nodes;
  const ticked = shown.filter((node) => node.satisfactory && node.kind === "sampled");
  const picked = loom.tree.children(shown[0]?.parent_id ?? null, true).some((node) => node.among);
  const list = useRef<HTMLOListElement>(null);
  // One's own drafts are brought into view when they are asked for, and again when they have grown.
  const growing = shown.findIndex(
    (node) => node.state !== "done" && node.by === loom.me && node.draw_id === shown.at(-1)?.draw_id,
  );
  const drawing = growing < 0 ? null : shown[growing]?.draw_id;
  useEffect(() => {
    const card = list.current?.children[growing];
    const reveal = () => void (loom.unsaved.any.value || card?.scrollIntoView({ block: "nearest" }));
    reveal();
    return reveal;
  }, [drawing]);
  return (
    <section aria-label="Drafts">
      <div class="row drafts-head">
        {shown.length > 0 && <h2>{ahead ? "What comes next" : "Options for the last step"}</h2>}
        <div class="grow">
          {loom.editable.value && !loom.tree.frozen.value && (
            <p class="quiet">
              Draw, and the model drafts what might come next. Pick a draft, type your own words or draw again: the
              label counts the bits that your choices add.
            </p>
          )}
          {loom.jobs.value.map((id) => (
            <JobProgress key={id} loom={loom} id={id} />
          ))}
        </div>
        {ticked.length > 1 && !picked && loom.editable.value && (
          <PickAmong loom={loom} actions={actions} nodes={ticked.map((node) => node.id)} />
        )}
        {hidden > 0 && (
          <button
            type="button"
            class="plain"
            aria-pressed={loom.showHidden.value}
            onClick={() => {
              loom.showHidden.value = !loom.showHidden.value;
            }}
          >
            Show {hidden} hidden
          </button>
        )}
      </div>
      <ol class="drafts" ref={list}>
        {shown.map((node, index) => (
          <Draft key={node.id} loom={loom} actions={actions} node={node} index={index} />
        ))}
      </ol>
      {loom.node.value.kind === "edited" && <PassedOver loom={loom} />}
    </section>
  );
}

function PickAmong({ loom, actions, nodes }: Props & { nodes: number[] }) {
  const options = { path: loom.ids, body: { nodes } };
  const { answer, error, fresh } = useQuery(loom, "POST /curation/trees/{tree_id}/picks/price", options, 0, [
    loom.priceVersion.value,
  ]);
  const prices = Object.values((fresh && answer) || {});
  const [least, most] = [bits(Math.min(...prices)), bits(Math.max(...prices))];
  if (error) return <span class="hint">{error}</span>;
  return (
    <button
      type="button"
      title="The server picks among the drafts marked ✓, once, so the label can vouch that any would have done"
      disabled={!prices.length}
      onClick={() => actions.pick(nodes)}
    >
      Pick among the {nodes.length} ticked{prices.length > 0 && ` · ${least === most ? least : `${least} to ${most}`}`}
    </button>
  );
}

function JobProgress({ loom, id }: { loom: Loom; id: string }) {
  const job = useJob(id);
  useEffect(() => void (job && loom.watch(job)), [job]);
  return (
    <JobStatus
      job={job}
      editable={loom.editable.value}
      doing={job?.kind === "curation.price" ? "Pricing imported text" : "Drawing"}
    />
  );
}

/** Loom's files group branches under nodes without text, which are told apart by what they lead to. */
function Blank({ loom, node }: { loom: Loom; node: Node }) {
  let next: Node | undefined = node;
  while (next && !next.text.trim()) [next] = loom.tree.children(next.id);
  return <span class="hint">No text{next && `, and then: ${excerpt(next.text, 120)}`}</span>;
}

function Draft({ loom, actions, node, index }: Props & { node: Node; index: number }) {
  const text = loom.tree.textOf(node);
  const price = loom.label.value?.prices[node.id];
  const counts = loom.label.value?.continued.includes(node.id) ?? false;
  const here = loom.present.value.filter((name) => name !== loom.me && loom.cursors.value[name] === node.id);
  const pick = (event: MouseEvent) => {
    actions.take(node.id);
    dropFocus(event);
  };
  return (
    <li class="draft" data-state={node.state} data-hidden={node.hidden} aria-current={node.id === loom.nodeId.value}>
      <button type="button" class="pick" onClick={pick}>
        <span class="meta">
          <kbd>{index + 1}</kbd>
          <span class="grow">{node.by ?? node.credit}</span>
          {here.map((name) => (
            <span key={name} class="tag accent">
              {name} is here
            </span>
          ))}
          {price !== undefined && <b>{price < 0 ? `saves ${bits(-price)}` : bits(price)}</b>}
        </span>
        <span class={`text ${node.kind}`}>{shortened(opening(text))}</span>
        {node.state === "done" && !text.trim() && <Blank loom={loom} node={node} />}
        {node.chapter && <span class="tag">§ {node.chapter}</span>}
        {node.among && <span class="tag accent">the server's pick</span>}
        {node.kind === "edited" && <span class="tag">edited version</span>}
        {node.tags?.map((tag) => (
          <span key={tag} class="tag">
            #{tag}
          </span>
        ))}
        {node.comments && <span class="tag">{count(node.comments.length, "comment")}</span>}
        {node.finish === "end" && <span class="tag">the text ends</span>}
        {node.finish === "cancelled" && <span class="tag">stopped early</span>}
      </button>
      <div class="marks">
        {node.kind === "sampled" && (counts || loom.tree.children(node.id, true).some((child) => !child.is_rest)) && (
          <button
            type="button"
            class="plain continued"
            title="A draft that was continued counts as satisfactory. Switch this off if it led nowhere."
            aria-pressed={counts}
            disabled={!loom.editable.value}
            onClick={() => actions.setContinued(node, !counts)}
          >
            continued
          </button>
        )}
        {MARKS.map(([mark, sign, name]) => (
          <button
            key={mark}
            type="button"
            class="plain"
            title={name}
            aria-label={name}
            aria-pressed={node[mark]}
            disabled={!loom.editable.value}
            onClick={() => actions.toggle(node, mark)}
          >
            {sign}
          </button>
        ))}
      </div>
    </li>
  );
}
