import { render } from "preact";
import { Board } from "./Board";
import { Desk } from "./Desk";
import { Lesson } from "./Lesson";
import type { DeskState } from "./types";
import "./pages.css";

const desk = document.getElementById("desk");
if (desk) {
  const { entry = "", me = "" } = desk.dataset;
  const guide = "practice" in desk.dataset ? (state: DeskState) => <Lesson state={state} /> : undefined;
  render(<Desk entryId={entry} me={me} guide={guide} />, desk);
}

const board = document.getElementById("board");
if (board) {
  const { round = "", topic = "", number = "" } = board.dataset;
  // The page's live parts fetch this address again, and must go on showing the same round as the board.
  history.replaceState(null, "", `?round=${number}${location.hash}`);
  render(<Board round={round} topic={topic} name={"oneOfSeveral" in board.dataset ? `round ${number}` : ""} />, board);
}
