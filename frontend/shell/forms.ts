/**
 * Forms that call the API: `<form data-api="POST projects">` sends its fields as JSON, or as they are if it has a file.
 *
 * `data-confirm` asks first, and `data-on="change"` sends without a button. Afterwards the page reloads, unless
 * `data-then` is "open" (go to the answer's `url`, plus `data-hash`), "copy" (show that url), "stay" or a path.
 * `data-done` is shown on the page that follows. A refusal appears in the form, and what was typed stays.
 */
import { ApiError, messageOf, request } from "../shared/api";
import { fieldsIn } from "./fields";
import { catchUp } from "./revisions";
import { sayOnNextPage } from "./toasts";

function fieldsOf(form: HTMLFormElement, submitter: HTMLElement | null): Record<string, unknown> | FormData {
  if (form.querySelector("input[type=file]")) return new FormData(form, submitter);
  const body: Record<string, unknown> = {};
  for (const field of fieldsIn(form)) {
    const { name, value, type } = field;
    const checked = field instanceof HTMLInputElement && field.checked;
    if (type === "checkbox" && !field.hasAttribute("value")) body[name] = checked;
    else if (type === "checkbox") body[name] = [...((body[name] as string[]) ?? []), ...(checked ? [value] : [])];
    else if (type === "number") body[name] = value ? Number(value) : null;
    else if (type === "datetime-local") body[name] = value ? new Date(value).toISOString() : null;
    else if (type !== "radio" || checked) body[name] = value;
  }
  if (submitter instanceof HTMLButtonElement && submitter.name) body[submitter.name] = submitter.value;
  return body;
}

function show(form: HTMLFormElement, tag: string, attributes: Record<string, string>, text = ""): void {
  const outcome = form.appendChild(document.createElement("div"));
  outcome.className = "outcome";
  const element = Object.assign(document.createElement(tag), { textContent: text });
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  outcome.append(element);
}

async function submit(form: HTMLFormElement, submitter: HTMLElement | null): Promise<void> {
  const { api: call = "", confirm: question, then, hash, done } = form.dataset;
  const [method = "", path = ""] = call.split(" ");
  if (form.ariaBusy === "true" || (question && !confirm(question))) return;
  for (const outcome of form.querySelectorAll(".outcome")) outcome.remove();
  form.ariaBusy = "true";
  let gone = false; // Someone who has followed a link meanwhile is not called back.
  const going = () => (gone = true);
  addEventListener("beforeunload", going);
  try {
    const answer = await request<{ url: string }>(method, path, fieldsOf(form, submitter));
    if (then === "copy") show(form, "t-copy", { value: answer.url, label: "Link" });
    else if (then === "stay") {
      form.reset();
      await catchUp(form);
    } else if (!gone) {
      if (done) sayOnNextPage(done);
      return leave(form, then === "open" ? answer.url + (hash ? `#${hash}` : "") : then);
    }
  } catch (error) {
    if (error instanceof ApiError && error.status === 409) await catchUp(form);
    show(form, "p", { class: "notice error", role: "alert" }, messageOf(error));
  } finally {
    removeEventListener("beforeunload", going);
  }
  form.removeAttribute("aria-busy");
}

/** The form stays busy until the next page comes, so a second click sends nothing. */
function leave(form: HTMLFormElement, path?: string): void {
  for (const back of ["pageshow", "hashchange"]) addEventListener(back, () => form.removeAttribute("aria-busy"));
  if (path) location.assign(path);
  else location.reload();
}

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement && event.target.dataset.api)) return;
  event.preventDefault();
  submit(event.target, event.submitter);
});
document.addEventListener("change", ({ target }) => {
  (target as Element).closest<HTMLFormElement>("form[data-on=change]")?.requestSubmit();
});
