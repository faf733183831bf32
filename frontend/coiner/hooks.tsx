import { useEffect, useState } from "preact/hooks";
import { ApiError, api } from "../shared/api";
import { refreshOn } from "../shared/live";
import { Problem } from "../shared/useAction";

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

/** Starts something, and goes to its page. */
export async function open(path: string, body: unknown): Promise<void> {
  location.assign((await api<{ url: string }>("POST", `coiner/${path}`, body)).url);
}

export function Missing({ state }: { state: "gone" | null }) {
  return state ? <Problem error="This was deleted, or is no longer shared with you." /> : <p class="quiet">Opening…</p>;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
