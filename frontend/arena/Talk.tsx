import type { ComponentChildren } from "preact";
import { Fragment } from "preact";
import { bits } from "../shared/format";
import type { Line } from "./types";

const SPEAKERS: Record<string, string> = {
  interview: "Imitator asks",
  interviewed: "Target",
  question: "Judge",
  reply: "Witness",
  consult: "Judge, aside",
  consulted: "Fresh copy",
  glance: "So far",
  verdict: "Verdict",
};
const ASKING = ["interview", "question", "consult"];

/** A game in play gives only the kind and the text. */
type ShownLine = Pick<Line, "kind" | "text"> & Partial<Line>;

interface Props {
  lines: ShownLine[];
  /** Names in place of the usual ones, by kind of line. */
  names?: Record<string, string>;
  children?: ComponentChildren;
}

export function Talk({ lines, names, children }: Props) {
  return (
    <dl class="talk">
      {lines.map((line, index) => (
        <Fragment key={index}>
          <dt>{names?.[line.kind] ?? SPEAKERS[line.kind]}</dt>
          <dd class={ASKING.includes(line.kind) ? "prompt" : ""}>
            {line.surprise ? (line.guess === "self" ? "Accepted" : "Rejected") : line.text}
            {line.cut && <span title="Cut at the limit on length">…</span>}
            <Remarks line={line} />
          </dd>
        </Fragment>
      ))}
      {children}
    </dl>
  );
}

function Remarks({ line }: { line: ShownLine }) {
  const read = { self: "the real one", imitator: "an imitator", none: "unreadable" }[line.guess ?? "none"];
  const [excess] = line.surprise ?? [];
  const remarks = [
    ["glance", "verdict"].includes(line.kind) && !line.surprise && read,
    excess && `${bits(Math.abs(excess))} ${excess > 0 ? "more" : "less"} surprising than the judge expected`,
    line.retries?.length && `retried after: ${line.retries.join(", ").replaceAll("_", " ")}`,
    line.note,
  ].filter(Boolean);
  return remarks.length ? <span class="hint"> · {remarks.join(" · ")}</span> : null;
}
