/** What every page has: the styles, forms that call the API, the custom elements and the passing notices. */
import { showTimes } from "./fields";
import "./fragments";
import "./elements";
import "./forms";
import "./toasts";
import "./styles/tokens.css";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/parts.css";

showTimes(document);

// On a phone, tabs scroll sideways.
for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  const row = tab.parentElement as HTMLElement;
  row.scrollLeft += tab.getBoundingClientRect().right - row.getBoundingClientRect().right + row.clientWidth / 3;
}
