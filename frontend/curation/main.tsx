import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Actions, type Props } from "./actions";
import { Contents } from "./Contents";
import { Controls } from "./Controls";
import { Drafts } from "./Drafts";
import { HandIn } from "./HandIn";
import { Heading } from "./Heading";
import { LabelPanel } from "./LabelPanel";
import { Loom } from "./loom";
import { Notes } from "./Notes";
import { Reading } from "./Reading";
import { Report } from "./Report";
import { Tools } from "./Tools";
import { TreeMap } from "./TreeMap";
import "./loom.css";
import "./tools.css";
import "./piece.css";

const arrivedBy = location.hash;

function Page({ loom, actions, lent, owner }: Props & { lent: boolean; owner: boolean }) {
  const [large, setLarge] = useState(arrivedBy === "#map");
  const status = loom.status.value;
  useEffect(() => {
    if (status !== "ready") return;
    if (location.hash === "#draw" && !loom.tree.frozen.value) actions.draw();
    history.replaceState(null, "", large ? "#map" : location.pathname + location.search);
  }, [status, large]);

  if (status === "loading") return <p class="quiet">Opening the tree…</p>;
  if (status === "denied") {
    return (
      <>
        <p class="notice error" role="alert">
          This tree was deleted, or is no longer shared with you.
        </p>
        {loom.pending.any.value && <p class="prose">You had typed: {loom.pending.own()}</p>}
      </>
    );
  }
  const map = (
    <section class={`card map-card ${large ? "large" : ""}`} aria-label="Map">
      <button type="button" id="map-size" class="plain" onClick={() => setLarge(!large)}>
        {large ? "Shrink map" : "Enlarge map"}
      </button>
      <TreeMap loom={loom} large={large} />
    </section>
  );
  return (
    <div class="loom">
      <Heading loom={loom} actions={actions} lent={lent} owner={owner} />
      {large && map}
      <div class="writing">
        <Reading loom={loom} actions={actions} />
        <Problem loom={loom} />
        {loom.editable.value && <Controls loom={loom} actions={actions} />}
        <Tools loom={loom} actions={actions} />
        <Drafts loom={loom} actions={actions} />
      </div>
      <div class="beside stack">
        {handIn && <HandIn loom={loom} to={handIn} />}
        <LabelPanel loom={loom} />
        {!large && map}
        <Notes loom={loom} actions={actions} />
        <Contents loom={loom} />
        <Report loom={loom} open={arrivedBy === "#report"} />
        <p class="hint key-to-text">
          <span class="prompt">prompt</span> <span>sampled</span> <span class="typed">typed</span>
          {loom.report.value.length > 0 && <span class="unknown">unknown</span>}
        </p>
      </div>
    </div>
  );
}

function Problem({ loom }: { loom: Loom }) {
  return loom.error.value ? (
    <p class="notice error" role="alert">
      {loom.error.value}
    </p>
  ) : null;
}

const mount = document.getElementById("loom") as HTMLElement;
const { tree = "", me = "", temperature, handIn } = mount.dataset;
const loom = new Loom(tree, me, temperature ? { temperature: Number(temperature), top_p: 1 } : undefined);
mount.replaceChildren();
render(
  <Page loom={loom} actions={new Actions(loom)} lent={"lent" in mount.dataset} owner={"owner" in mount.dataset} />,
  mount,
);
