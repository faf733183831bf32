/** A published classifier. A line in the address's fragment is asked at once. */
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Ask } from "../quotes/Ask";
import type { Answer } from "../quotes/types";

const RECHECK_MS = 3000;

function Published({ path, trained }: { path: string; trained: boolean }) {
  const [answer, setAnswer] = useState<Answer | null>(null);
  const [ready, setReady] = useState(trained);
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
      setReady(Boolean(page.querySelector("#published[data-trained]")));
    };
    const timer = setInterval(() => recheck().catch(() => {}), RECHECK_MS);
    return () => clearInterval(timer);
  }, [ready]);
  return <Ask path={path} ready={ready} answer={answer} onAnswer={setAnswer} />;
}

const mount = document.getElementById("published") as HTMLElement;
render(<Published path={mount.dataset.path ?? ""} trained={"trained" in mount.dataset} />, mount);
