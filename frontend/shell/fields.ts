/** A form's fields: what they hold now, and what they held when the server rendered them. */

export type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export const fieldsIn = (form: HTMLFormElement): Field[] => [
  ...form.querySelectorAll<Field>(":is(input, select, textarea)[name]:enabled"),
];

export const isToggle = (field: Field): field is HTMLInputElement => ["checkbox", "radio"].includes(field.type);

/** A time is rendered as `data-time`, since only the browser knows the viewer's zone. */
function localTime(instant: string): string {
  const time = new Date(instant);
  return instant && new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function renderedValue(field: Field): string {
  if (isToggle(field)) return String(field.defaultChecked);
  if (!(field instanceof HTMLSelectElement)) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value ?? "";
}

export const currentValue = (field: Field): string => (isToggle(field) ? String(field.checked) : field.value);

export const isEdited = (field: Field): boolean => currentValue(field) !== renderedValue(field);

/** Tells a form from the page's others, and finds it again in a newer copy of the page. */
export function formKey(form: HTMLFormElement): string {
  const fixed = fieldsIn(form).filter((field) => field.type === "hidden" && field.name !== "revision");
  const names = fieldsIn(form).map((field) => field.name);
  return JSON.stringify([form.dataset.api, [...new Set(names)], fixed.map((field) => field.value)]);
}

/** Fills in the times below `root` in the viewer's zone. */
export function showTimes(root: ParentNode): void {
  for (const input of root.querySelectorAll<HTMLInputElement>("input[data-time]")) {
    input.defaultValue = localTime(input.dataset.time ?? "");
  }
}

/** This page as the server would render it now. */
export async function freshPage(): Promise<Document> {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  showTimes(page);
  return page;
}
