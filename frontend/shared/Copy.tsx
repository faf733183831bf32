import { useRef, useState } from "preact/hooks";

/** A link or secret, with a button that copies it. */
export function Copy({ value, label }: { value: string; label: string }) {
  const [copied, setCopied] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const copy = () => {
    field.current?.select();
    // Browsers withhold navigator.clipboard from pages served over plain HTTP. This works on those too.
    if (document.execCommand("copy")) setCopied(value);
  };
  return (
    <div class="row">
      <input
        ref={field}
        class="grow"
        readOnly
        value={value}
        aria-label={label}
        onFocus={() => field.current?.select()}
      />
      <button type="button" onClick={copy}>
        {copied === value ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
