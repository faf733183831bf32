/** A published tournament: its matrix and ordering, with no transcripts. */
import { render } from "preact";
import { useState } from "preact/hooks";
import { Layers } from "../arena/Layers";
import { Matrix } from "../arena/Matrix";
import type { Pair, Results } from "../arena/types";
import { claimOf, MEANINGS } from "../arena/words";
import "../arena/arena.css";

function Published({ results }: { results: Results }) {
  const [pair, setPair] = useState<Pair | null>(null);
  const verdict = pair && (pair.standing.provisional ? "provisional" : pair.standing.verdict);
  return (
    <div class="stack">
      <section class="card stack">
        <h2>Who passes as whom</h2>
        <Matrix results={results} onOpen={setPair} />
        <div role="status">
          {pair && verdict && (
            <p class="notice">
              {claimOf(results, pair)}: {verdict}. {MEANINGS[verdict]}
            </p>
          )}
        </div>
      </section>
      {!results.plan.loop && <Layers results={results} />}
    </div>
  );
}

const results = JSON.parse(document.getElementById("results")?.textContent ?? "");
render(<Published results={results} />, document.getElementById("published") as HTMLElement);
