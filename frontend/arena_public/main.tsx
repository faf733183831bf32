/** A published tournament. */
import { render } from "preact";
import { Overview } from "../arena/Overview";
import "../arena/arena.css";

const results = JSON.parse(document.getElementById("results")?.textContent ?? "");
render(<Overview results={results} />, document.getElementById("published") as HTMLElement);
