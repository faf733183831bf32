/** Passing notices at the foot of the page: the state of the connection, and what a form has just done. */
import { signal } from "@preact/signals";
import { render } from "preact";
import { connection } from "../shared/live";

const SHOWN_MS = 3000;
const done = signal("");

export function sayOnNextPage(message: string): void {
  sessionStorage.setItem("done", message);
}

function Toast() {
  const next = location.pathname + location.search + location.hash;
  const signedOut = (
    <>
      You were signed out. <a href={`/account/sign-in/?${new URLSearchParams({ next })}`}>Sign in again</a>
    </>
  );
  const says = { open: done.value, lost: "The connection dropped. Reconnecting…", "signed-out": signedOut };
  if (!says[connection.value]) return null;
  return (
    <p class="notice toast" role="status">
      {says[connection.value]}
    </p>
  );
}

try {
  done.value = sessionStorage.getItem("done") ?? "";
  sessionStorage.removeItem("done");
  setTimeout(() => (done.value = ""), SHOWN_MS);
} catch {
  // In another site's frame, a browser may refuse storage.
}
render(<Toast />, document.body.appendChild(document.createElement("div")));
