/** What every page has: the styles, forms that call the API, the custom elements and the connection notice. */
import { render } from "preact";
import { connection } from "../shared/live";
import "./elements";
import "./forms";
import "./styles/tokens.css";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/parts.css";

function Connection() {
  if (connection.value === "open") return null;
  return (
    <p class="notice toast" role="status">
      {connection.value === "lost" ? (
        "The connection dropped. Reconnecting…"
      ) : (
        <>
          You were signed out. <a href={location.href}>Sign in again</a>
        </>
      )}
    </p>
  );
}

render(<Connection />, document.body.appendChild(document.createElement("div")));

// On a phone, tabs scroll sideways.
for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  const row = tab.parentElement as HTMLElement;
  row.scrollLeft += tab.getBoundingClientRect().right - row.getBoundingClientRect().right + row.clientWidth / 3;
}
