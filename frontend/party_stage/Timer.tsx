import { useEffect } from "preact/hooks";
import { minutes, useSecondsLeft } from "../party/clock";
import type { Clock } from "../party/types";
import { play } from "./sound";

const URGENT_SECONDS = 10;
const TICKING_SECONDS = 5;

export function Timer({ clock }: { clock: Clock | null }) {
  const left = Math.ceil(useSecondsLeft(clock));
  useEffect(() => {
    if (left > 0 && left <= TICKING_SECONDS) play("tick");
  }, [left]);
  return (
    <p role="timer" class={`timer${left <= URGENT_SECONDS ? " urgent" : ""}`}>
      {minutes(left)}
    </p>
  );
}
