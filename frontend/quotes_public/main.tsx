/** A published classifier. A line in the address's fragment is asked at once. */
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Ask, type Stage } from "../quotes/Ask";
import type { Answer } from "../quotes/types";
import { request } from "../shared/api";

const RECHECK_MS = 3000;

function Published({ path, first }: { path: string; first: Stage }) {
  const [answer, setAnswer] = useState<Answer | null>(null);
  const [stage, setStage] = useState(first);
  const ready = stage === "trained";
  const field = () => document.getElementById("quote") as HTMLTextAreaElement;
  const given = new URLSearchParams(location.hash.slice(1)).get("line");
  useEffect(() => {
    field().value = given ?? "";
  }, []);
  useEffect(() => {
    if (ready) {
      if (given) field().form?.requestSubmit();
      return;
    }
    // Strangers cannot hear the classifier's topic.
    const recheck = async () => {
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      setStage((known) => (page.getElementById("published")?.dataset.stage as Stage) ?? known);
    };
    const timer = setInterval(() => recheck().catch(() => {}), RECHECK_MS);
    return () => clearInterval(timer);
  }, [ready]);
  const ask = (text: string) => request<Answer>("POST", path, { text });
  return <Ask ask={ask} stage={stage} answer={answer} onAnswer={setAnswer} />;
}

const mount = document.getElementById("published") as HTMLElement;
render(<Published path={mount.dataset.path ?? ""} first={mount.dataset.stage as Stage} />, mount);
