import { useState } from "preact/hooks";
import { messageOf } from "../shared/api";

/** Runs one action at a time, and gives its refusal as something to render. */
export function useAction() {
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  const run = async (action: () => Promise<unknown>) => {
    if (busy) return;
    setBusy(true);
    setError("");
    await action().catch((failure) => setError(messageOf(failure)));
    setBusy(false);
  };
  const problem = error && (
    <p class="notice error" role="alert">
      {error}
    </p>
  );
  return { run, busy, problem };
}
