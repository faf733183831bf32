/** Loading from the API, with the failure shown in place. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import { number } from "../shared/format";
import { Problem } from "../shared/useAction";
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

/** In place of what `useLoaded` has not given yet. */
export function Awaited({ error }: { error: string }) {
  return error ? <Problem error={error} /> : <p class="quiet">Opening…</p>;
}
