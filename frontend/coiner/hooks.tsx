import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, api, messageOf } from "../shared/api";
import { refreshOn } from "../shared/live";

/** What `path` answers, fetched again after each event on `topic`. It is "gone" once deleted or no longer shared. */
export function useLive<T>(topic: string, path: string): T | "gone" | null {
  const [value, setValue] = useState<T | "gone" | null>(null);
  useEffect(() => {
    let wanted = true;
    const show = (news: T | "gone") => wanted && setValue(news);
    const load = () =>
      api<T>("GET", path).then(show, (error) => error instanceof ApiError && error.status === 404 && show("gone"));
    const stop = refreshOn(topic, load, 100, () => show("gone"));
    return () => {
      wanted = false;
      stop();
    };
  }, [topic, path]);
  return value;
}

/** Runs one action at a time. `problem` is its refusal, to show in place. */
export function useAction() {
  const [error, setError] = useState("");
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  const run = async (action: () => Promise<unknown>) => {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setError("");
    await action().catch((failure) => setError(messageOf(failure)));
    running.current = false;
    setBusy(false);
  };
  const submit = (action: (form: FormData) => Promise<unknown>) => (event: SubmitEvent) => {
    event.preventDefault();
    run(() => action(new FormData(event.target as HTMLFormElement)));
  };
  const problem = error && (
    <p class="notice error" role="alert">
      {error}
    </p>
  );
  return { run, submit, busy, problem };
}

/** Starts something, and goes to its page. */
export async function open(path: string, body: unknown): Promise<void> {
  location.assign((await api<{ url: string }>("POST", `coiner/${path}`, body)).url);
}

export function Missing({ state }: { state: "gone" | null }) {
  return state ? (
    <p class="notice error" role="alert">
      This was deleted, or is no longer shared with you.
    </p>
  ) : (
    <p class="quiet">Opening…</p>
  );
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
