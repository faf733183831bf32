import { useState } from "preact/hooks";

/** A link or secret, with a button that copies it. */
export function Copy({ value, label }: { value: string; label: string }) {
  const [copied, setCopied] = useState("");
  const copy = () => navigator.clipboard.writeText(value).then(() => setCopied(value));
  return (
    <div class="row">
      <input class="grow" readOnly value={value} aria-label={label} onFocus={(event) => event.currentTarget.select()} />
      <button type="button" onClick={copy}>
        {copied === value ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
