/** Bringing a form of shared data up to date without losing what was typed into it. */
import { currentValue, type Field, fieldsIn, formKey, freshPage, isEdited, isToggle, renderedValue } from "./fields";

/** Takes the stored values, and their revision, for every field that was not edited. Where both changed, shows theirs. */
export async function catchUp(form: HTMLFormElement): Promise<void> {
  if (!form.querySelector("[name=revision]")) return;
  const page = await freshPage().catch(() => null); // The form then stays stale, and is refused again.
  const fresh = [...(page?.forms ?? [])].find((other) => formKey(other) === formKey(form));
  for (const theirs of fresh ? fieldsIn(fresh) : []) {
    const ours = fieldsIn(form).find((field) => isSameField(field, theirs));
    if (!ours || renderedValue(ours) === renderedValue(theirs)) continue;
    if (!isEdited(ours)) ours.replaceWith(theirs);
    else if (currentValue(ours) !== renderedValue(theirs) && !isToggle(ours)) showTheirs(ours, theirs);
  }
}

const isSameField = (a: Field, b: Field): boolean => a.name === b.name && (!isToggle(a) || a.value === b.value);

function showTheirs(ours: Field, theirs: Field): void {
  const value = theirs instanceof HTMLSelectElement ? theirs.selectedOptions[0]?.text : theirs.value;
  const textContent = value ? `They changed this to: ${value}` : "They left this empty.";
  ours.after(Object.assign(document.createElement("p"), { className: "outcome theirs", textContent }));
}
