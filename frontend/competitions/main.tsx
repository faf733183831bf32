import { render } from "preact";
import { Board } from "./Board";
import { Daily } from "./Daily";
import { DeskTabs } from "./DeskTabs";
import "./pages.css";
import "./simple.css";

const desk = document.getElementById("desk");
if (desk) {
  const { entry = "", me = "" } = desk.dataset;
  render(<DeskTabs entryId={entry} me={me} practice={"practice" in desk.dataset} />, desk);
}

const daily = document.getElementById("daily");
if (daily) {
  const { entry = "", themeTitle = "", board = "" } = daily.dataset;
  render(<Daily entryId={entry} theme={themeTitle} board={board} />, daily);
}

const board = document.getElementById("board");
if (board) {
  const { round = "", topic = "", number = "" } = board.dataset;
  // The page's live parts fetch this address again, and must go on showing the same round as the board.
  history.replaceState(null, "", `?round=${number}${location.hash}`);
  render(<Board round={round} topic={topic} name={"oneOfSeveral" in board.dataset ? `round ${number}` : ""} />, board);
}
