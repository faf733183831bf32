import { render } from "preact";
import { CoinForm } from "./CoinForm";
import { EvolutionForm } from "./EvolutionForm";
import { EvolutionView } from "./EvolutionView";
import { Game } from "./Game";
import { Gaps } from "./Gaps";
import { Lexicon } from "./Lexicon";
import { SearchView } from "./SearchView";
import type { Setting } from "./types";
import "./coiner.css";

function Page(setting: Setting) {
  const id = setting.item ?? "";
  switch (setting.view) {
    case "home":
      return setting.editable ? <CoinForm {...setting} /> : null;
    case "search":
      return <SearchView id={id} {...setting} />;
    case "lexicon":
      return <Lexicon {...setting} />;
    case "gaps":
      return <Gaps {...setting} />;
    case "game":
      return <Game {...setting} />;
    case "evolutions":
      return setting.editable && !setting.guest ? <EvolutionForm {...setting} /> : null;
    case "evolution":
      return <EvolutionView id={id} editable={setting.editable} />;
  }
}

const root = document.getElementById("coiner");
if (root) render(<Page {...JSON.parse(document.getElementById("setting")?.textContent ?? "")} />, root);
document.getElementById("print")?.addEventListener("click", () => print());
