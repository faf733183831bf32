/** An API call that is repeated whenever its arguments change. */
import { useEffect, useState } from "preact/hooks";
import { api, messageOf } from "../shared/api";
import type { Answer, Options, Route } from "../shared/schema";
import type { Loom } from "./loom";

/**
 * The latest answer, and whether it is `fresh`: an answer to the call as it now stands.
 * The call waits for a pause of `pauseMs`, and is also repeated after a reconnection and when `also` changes.
 */
export function useQuery<R extends Route>(
  loom: Loom,
  route: R,
  options: Options<R>[0] | false,
  pauseMs: number,
  also: unknown[] = [],
) {
  const [last, setLast] = useState<{ key: string; answer?: Answer<R>; error?: string }>({ key: "" });
  const key = JSON.stringify([options, also, loom.connections.value]);
  useEffect(() => {
    if (!options) return;
    const abort = new AbortController();
    const timer = setTimeout(async () => {
      try {
        setLast({ key, answer: await api(route, ...([{ ...options, signal: abort.signal }] as Options<R>)) });
      } catch (error) {
        if (!abort.signal.aborted) setLast({ key, error: messageOf(error) });
      }
    }, pauseMs);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [key]);
  const fresh = last.key === key;
  return { answer: last.answer, error: fresh ? last.error : undefined, fresh };
}
