import { useEffect, useState } from "preact/hooks";
import { ApiError } from "../shared/api";
import { refreshOn } from "../shared/live";
import { Problem } from "../shared/useAction";

/** What `read` answers, read again after each event on `topic` and when `query` changes. "gone" means no access. */
export function useLive<T>(topic: string, read: () => Promise<T>, query = ""): T | "gone" | null {
  const [value, setValue] = useState<T | "gone" | null>(null);
  useEffect(() => {
    let wanted = true;
    const show = (news: T | "gone") => wanted && setValue(news);
    const load = () => read().then(show, (error) => error instanceof ApiError && error.status === 404 && show("gone"));
    const stop = refreshOn(topic, load, 100, () => show("gone"));
    return () => {
      wanted = false;
      stop();
    };
  }, [topic, query]);
  return value;
}

/** Goes to the page of something that was just started. */
export function open(started: { url: string }): void {
  location.assign(started.url);
}

export function Missing({ state }: { state: "gone" | null }) {
  return state ? <Problem error="This was deleted, or is no longer shared with you." /> : <p class="quiet">Opening…</p>;
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
