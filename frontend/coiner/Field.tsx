import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export function Field({ label, hint, children }: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span class="name">{label}</span>
      {children}
      {hint && <span class="hint">{hint}</span>}
    </label>
  );
}

/** A form's choice that starts at `value`. An option is its value, or its value and label. */
export function Select({ name, options, value }: { name: string; options: (string | string[])[]; value?: unknown }) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const [picked, setPicked] = useState(String(value));
  const shown = pairs.some(([key]) => key === picked) ? picked : pairs[0]?.[0];
  return (
    <select name={name} value={shown} onChange={(event) => setPicked(event.currentTarget.value)}>
      {pairs.map(([key, label]) => (
        <option key={key} value={key}>
          {label}
        </option>
      ))}
    </select>
  );
}
