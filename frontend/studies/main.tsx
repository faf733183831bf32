/** `<study-desk>` is an element, so that a live part of a page can bring a new one. */
import { render } from "preact";
import { Desk } from "../competitions/Desk";
import { Countdown } from "../competitions/Meter";
import type { DeskState } from "../competitions/types";
import { Actions } from "./Actions";
import "./studies.css";

class StudyDesk extends HTMLElement {
  connectedCallback() {
    const given = (name: string) => this.getAttribute(name) ?? "";
    const actions = (state: DeskState) => (
      <Actions
        state={state}
        attempt={given("attempt")}
        judge={given("judge")}
        adaptive={this.hasAttribute("adaptive")}
      />
    );
    const clock = () => <Countdown until={given("due")} />;
    render(<Desk entryId={given("entry")} me={given("me")} guide={given("attempt") ? actions : clock} />, this);
  }
  disconnectedCallback() {
    render(null, this);
  }
}
customElements.define("study-desk", StudyDesk);
