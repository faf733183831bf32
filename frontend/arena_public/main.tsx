/** A published tournament: its matrix, and its ordering or plot, with no transcripts. */
import { render } from "preact";
import { useState } from "preact/hooks";
import { FoolingRate } from "../arena/Curves";
import { Layers } from "../arena/Layers";
import { claimOf, MEANINGS } from "../arena/labels";
import { Matrix } from "../arena/Matrix";
import type { Pair, PublicResults } from "../arena/types";
import "../arena/arena.css";

function Published({ results }: { results: PublicResults & { loop: boolean } }) {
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
      {results.loop ? <FoolingRate results={results} /> : <Layers results={results} />}
    </div>
  );
}

const results = JSON.parse(document.getElementById("results")?.textContent ?? "");
render(<Published results={results} />, document.getElementById("published") as HTMLElement);
