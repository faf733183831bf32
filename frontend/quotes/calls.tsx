/** Loading from the API, with the failure shown in place. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import { number } from "../shared/format";
import type { Body } from "../shared/schema";
import { Problem } from "../shared/useAction";
import type { State } from "./types";

export interface Props {
  state: State;
}

/** The path parameter that all of a classifier's routes take. */
export const pathOf = (state: State) => ({ classifier_id: state.id });
export const linkTo = (state: State, rest: string): string => `/api/v1/quotes/classifiers/${state.id}/${rest}`;
export const setLabels = (state: State, body: Body<"PUT /quotes/classifiers/{classifier_id}/labels">) =>
  api("PUT /quotes/classifiers/{classifier_id}/labels", { path: pathOf(state), body });
export const percent = (share: number | null, digits = 0): string =>
  share === null ? "–" : `${number(100 * share, digits)}%`;

/** Loads again when `stamp` changes, and keeps the earlier answer meanwhile. */
export function useLoaded<T>(load: (signal: AbortSignal) => Promise<T>, stamp: unknown): [T | null, string] {
  const [loaded, setLoaded] = useState<T | null>(null);
  const [error, setError] = useState("");
  useEffect(() => {
    const stale = new AbortController();
    load(stale.signal).then(
      (answer) => {
        if (stale.signal.aborted) return;
        setLoaded(answer);
        setError("");
      },
      (failure) => stale.signal.aborted || setError(messageOf(failure)),
    );
    return () => stale.abort();
  }, [stamp]);
  return [loaded, error];
}

/** Shown until `useLoaded` has its answer. */
export function Loading({ error }: { error: string }) {
  return error ? <Problem error={error} /> : <p class="quiet">Opening…</p>;
}
