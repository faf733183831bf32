/** In a lent tree, gives the current path to whoever lent it. `to` is the lender's API path, which the template supplies. */
import { useEffect, useState } from "preact/hooks";
import { request } from "../shared/api";
import { bits } from "../shared/format";
import { useAction } from "../shared/useAction";
import type { Loom } from "./loom";

/** What any lender answers to GET. See `BorrowedTree.hand_in`. */
interface Fitness {
  obstacle: string;
  standing: string;
}

export function HandIn({ loom, to }: { loom: Loom; to: string }) {
  const label = loom.label.value;
  const [fitness, setFitness] = useState<(Fitness & { node: number }) | null>(null);
  const { run, busy, problem } = useAction();
  useEffect(() => {
    if (!label || busy) return;
    const stop = new AbortController();
    request<Fitness>("GET", `${to}?node=${label.node}`, undefined, stop.signal).then(
      (found) => setFitness({ ...found, node: label.node }),
      () => {}, // The next move asks again.
    );
    return () => stop.abort();
  }, [label, busy]);
  if (!label || !fitness) return null;
  const node = loom.nodeId.value;
  return (
    <section class="card stack" aria-label="Hand in">
      <button
        type="button"
        class="primary"
        disabled={busy || fitness.node !== node || Boolean(fitness.obstacle)}
        onClick={() => run(() => request("POST", to, { node }))}
      >
        Hand in this path · {bits(label.total_bits)}
      </button>
      <p class="hint" role="status">
        {fitness.obstacle} {fitness.standing}
      </p>
      {problem}
    </section>
  );
}
