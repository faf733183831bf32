/** The host's buttons, along the foot of the stage. */
import { useEffect, useState } from "preact/hooks";
import type { Stage } from "../party/types";
import { api } from "../shared/api";
import { useAction } from "../shared/useAction";
import { boot, path } from "./boot";
import { Players } from "./Players";
import { Settings } from "./Settings";
import { muted } from "./sound";

export function Controls({ stage }: { stage: Stage }) {
  const [dialog, setDialog] = useState<"" | "players" | "settings">("");
  const { run, problem } = useAction();
  const { round, scene, clock, locked } = stage;
  const paused = clock !== null && clock.paused_with !== null;
  const pause = () => run(() => api("PUT /party/rooms/{room_id}/paused", { path, body: { on: !paused } }));
  const skip = () =>
    round &&
    run(() => api("POST /party/rooms/{room_id}/skip", { path, body: { round: round.id, position: scene.position } }));
  const lock = () => run(() => api("PUT /party/rooms/{room_id}/locked", { path, body: { on: !locked } }));
  const fullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

  useEffect(() => {
    // A presenter's clicker sends these keys too.
    const keys: Record<string, () => unknown> = { p: pause, ArrowRight: skip, PageDown: skip, f: fullScreen };
    const press = (event: KeyboardEvent) =>
      !dialog && !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey && keys[event.key]?.();
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });

  const button = (name: string, onClick: () => unknown, key?: string) => (
    <button type="button" class="plain" onClick={onClick} title={key && `Key: ${key}`}>
      {name}
    </button>
  );
  return (
    <footer class="controls">
      {problem}
      {round && button(paused ? "Resume" : "Pause", pause, "P")}
      {round && button("Skip", skip, "→")}
      {button("Games and options", () => setDialog("settings"))}
      {button("Players", () => setDialog("players"))}
      {button(locked ? "Unlock the room" : "Lock the room", lock)}
      {button(muted.value ? "Sound on" : "Mute", () => (muted.value = !muted.value))}
      {button("Full screen", fullScreen, "F")}
      <a class="button plain" href={boot.exit}>
        Leave
      </a>
      {dialog === "players" && <Players players={stage.players} onClose={() => setDialog("")} />}
      {dialog === "settings" && <Settings stored={stage.settings} onClose={() => setDialog("")} />}
    </footer>
  );
}
