/** Loading from the API and acting on it, with the failure shown in place. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import { number } from "../shared/format";
import type { State } from "./types";

export interface Props {
  state: State;
}

export const pathOf = (id: string, rest = ""): string => `quotes/classifiers/${id}${rest && `/${rest}`}`;
export const percent = (share: number | null, digits = 0): string =>
  share === null ? "–" : `${number(100 * share, digits)}%`;

/** Loads again when `stamp` changes, and keeps the earlier answer meanwhile. */
export function useLoaded<T>(path: string, stamp: unknown): [T | null, string] {
  const [loaded, setLoaded] = useState<T | null>(null);
  const [error, setError] = useState("");
  useEffect(() => {
    const stale = new AbortController();
    api<T>("GET", path, undefined, stale.signal).then(
      (answer) => {
        if (stale.signal.aborted) return;
        setLoaded(answer);
        setError("");
      },
      (failure) => stale.signal.aborted || setError(messageOf(failure)),
    );
    return () => stale.abort();
  }, [path, stamp]);
  return [loaded, error];
}

export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  const act = async (action: () => Promise<unknown>) => {
    setBusy(true);
    setError("");
    try {
      await action();
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  };
  /** As a form's `onSubmit`. */
  const submit = (action: (fields: FormData) => Promise<unknown>) => (event: Event) => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    if (!busy) act(() => action(fields));
  };
  return { busy, error, act, submit };
}

/** In place of what `useLoaded` has not given yet. */
export function Awaited({ error }: { error: string }) {
  return error ? <Problem error={error} /> : <p class="quiet">Opening…</p>;
}

export function Problem({ error }: { error: string }) {
  return error ? (
    <p class="notice error" role="alert">
      {error}
    </p>
  ) : null;
}
