/** Asking the tree's API a question that keeps changing. */
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../shared/api";
import type { Loom } from "./loom";

type Question = [method: string, path: string, body?: unknown];

/** The latest answer, and whether it is to the question as it now stands. It is asked again when `also` changes. */
export function useAnswer<T>(loom: Loom, question: Question | false, pauseMs: number, also: unknown[] = []) {
  const [heard, setHeard] = useState<{ asked: string; answer?: T; error?: string }>({ asked: "" });
  const asked = JSON.stringify([question, also, loom.connections.value]);
  useEffect(() => {
    if (!question) return;
    const abort = new AbortController();
    const timer = setTimeout(async () => {
      try {
        setHeard({ asked, answer: await loom.call<T>(question[0], question[1], question[2], abort.signal) });
      } catch (error) {
        if (!abort.signal.aborted) setHeard({ asked, error: messageOf(error) });
      }
    }, pauseMs);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [asked]);
  const fresh = heard.asked === asked;
  return { answer: heard.answer, error: fresh ? heard.error : undefined, fresh };
}
