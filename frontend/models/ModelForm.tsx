/** The second step: which model, and whatever its server did not say of it. */
import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../shared/api";
import type { Schema } from "../shared/schema";
import { useAction } from "../shared/useAction";
import { boot } from "./boot";

const USES = {
  raw: ["Writing, as a base model", "It continues your text as it stands. This is the best way, where it works."],
  prefill: ["Writing, by prefill", "For a chat-only model. Your text is given as the start of its own reply."],
  instruction: ["Writing, by instruction", "For any chat-only model. It is asked to continue your text."],
  chat: ["Conversation", "It plays in the arena, and does not draw in the loom."],
};
type Use = keyof typeof USES;
const LONGEST_MENU = 30;
const FIRST_CAP = 5;

interface Props {
  server: { service: "completions" | "anthropic"; url: string; key: string };
  listing: Schema<"models.ListingOut">;
  isHosted: boolean;
}

export function ModelForm({ server, listing: { protocol, models }, isHosted }: Props) {
  const hasMenu = models.length > 0 && models.length <= LONGEST_MENU;
  const [model, setModel] = useState(hasMenu ? (models[0]?.name ?? "") : "");
  const [chosenUse, setUse] = useState<Use | null>(null);
  const [markedFree, setFree] = useState(!isHosted);
  const [shared, setShared] = useState(true);
  const { submit, busy, problem } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector<HTMLElement>("#model")?.focus(), []);

  const listed = models.find((each) => each.name === model.trim());
  // OpenRouter wraps a chat model's prompt in its template, and only a model's name says that it is a base model.
  const onlyChats = protocol === "anthropic" || (protocol === "openrouter" && !/base/i.test(model));
  const use = chosenUse ?? (onlyChats ? "instruction" : "raw");
  const draws = use !== "chat";
  const needsWindow = draws && !listed?.window && (protocol === "openai" || protocol === "anthropic");
  const isPriced = listed?.input_price != null && listed.output_price != null;
  const free = isPriced ? !listed.input_price && !listed.output_price : markedFree;
  const canKeepKey = draws && !free && Boolean(server.key.trim());
  const suggestedName = freeName(model, protocol);
  const sharesKey = shared || !canKeepKey;

  async function connect(fields: FormData) {
    const text = (name: string) => String(fields.get(name) ?? "");
    const number = (name: string) => (text(name) ? Number(text(name)) : null);
    const cap = number("cap");
    const added = await api("POST /models/endpoints", {
      body: {
        ...server,
        service: server.service === "completions" && use !== "raw" ? "chat" : server.service,
        continuation: use === "prefill" || use === "instruction" ? use : null,
        model,
        name: text("name") || suggestedName,
        tokenizer: text("tokenizer"),
        window: number("window"),
        free,
        input_price: number("input_price"),
        output_price: number("output_price"),
        cap: cap === boot.cap ? null : cap,
        share_key: sharesKey,
      },
    });
    if (!boot.back || !draws) return location.assign("/admin/models/");
    const back = new URL(boot.back, location.href);
    back.searchParams.set("model", added.name);
    location.assign(back);
  }

  const windowField = (
    <Field name="window" label="Window, in tokens" type="number" min={16} required={needsWindow}>
      {needsWindow
        ? "How much text the model can read. This server does not say, so look on the model's page."
        : protocol === "ollama"
          ? "Empty keeps Ollama's own, often only 4,096. A larger one takes more memory."
          : "Empty takes the server's. A smaller one makes draws on a long text cheaper."}
    </Field>
  );
  const showsWindow = needsWindow || protocol === "ollama";

  return (
    <form ref={form} class="stack" onSubmit={submit(connect)}>
      <div class="fields">
        <div class="field">
          <label for="model">Model</label>
          {hasMenu ? (
            <select id="model" value={model} onChange={(event) => setModel(event.currentTarget.value)}>
              {models.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          ) : (
            <input
              id="model"
              list="listed"
              required
              autocomplete="off"
              placeholder={models.length ? `Search ${models.length} models` : "The server's name for it"}
              value={model}
              onInput={(event) => setModel(event.currentTarget.value)}
            />
          )}
          <datalist id="listed">{!hasMenu && models.map(({ name }) => <option key={name} value={name} />)}</datalist>
          <div class="hint">
            {listed?.window && `It reads ${listed.window.toLocaleString()} tokens. `}
            {isPriced &&
              (free
                ? "It is free."
                : `A million tokens cost ${dollars(listed.input_price)} in and ${dollars(listed.output_price)} out.`)}
          </div>
        </div>
        <div class="field">
          <label for="use">Use it for</label>
          <select id="use" value={use} onChange={(event) => setUse(event.currentTarget.value as Use)}>
            {Object.entries(USES).map(([value, [title]]) => (
              <option key={value} value={value} disabled={value === "raw" && protocol === "anthropic"}>
                {title}
              </option>
            ))}
          </select>
          <div class="hint">{USES[use][1]}</div>
        </div>
      </div>
      {draws && showsWindow && windowField}
      {!isPriced && (
        <label class="choice">
          <input type="checkbox" checked={markedFree} onChange={(event) => setFree(event.currentTarget.checked)} />
          It is free to use
        </label>
      )}
      {!free && !isPriced && (
        <div class="fields">
          <Field name="input_price" label="$ for a million tokens in" type="number" min={0} step="any" required />
          <Field name="output_price" label="$ for a million tokens out" type="number" min={0} step="any" required />
        </div>
      )}
      {canKeepKey && (
        <label class="choice">
          <input type="checkbox" checked={!shared} onChange={(event) => setShared(!event.currentTarget.checked)} />
          Keep this key to myself. Others bring their own, and no cap applies.
        </label>
      )}
      {!free && sharesKey && (
        <Field
          name="cap"
          label="Your spending cap, in dollars"
          type="number"
          min={0}
          step="any"
          required
          defaultValue={boot.cap > boot.spent ? boot.cap : Math.ceil(boot.spent) + FIRST_CAP}
        >
          Your total for all paid models{boot.spent > 0 && `, of which you have spent $${boot.spent.toFixed(2)}`}.
          Others need a cap from you, under Admin → People, or a key of their own.
        </Field>
      )}
      <details>
        <summary>Advanced</summary>
        <div class="fields">
          <Field name="name" label="Name in Treadle" placeholder={suggestedName} maxLength={100} />
          {draws && !showsWindow && windowField}
          {use === "raw" && free && (protocol === "llama.cpp" || protocol === "vllm") && (
            <Field name="tokenizer" label="Tokenizer" placeholder="none">
              The model's Hugging Face name. With it, bits are exact. Without it, a local model estimates them.
            </Field>
          )}
        </div>
      </details>
      {problem}
      <div>
        <button type="submit" class="primary" disabled={busy}>
          {busy ? "Testing, which may load the model…" : "Test and connect"}
        </button>
      </div>
    </form>
  );
}

/** llama.cpp names a model by its file, and a local model may already have the name. */
function freeName(model: string, protocol: string): string {
  const short = model
    .trim()
    .replace(/^(?:.*[/\\])?(.+)\.gguf$/i, "$1")
    .slice(0, 80);
  return boot.names.includes(short.toLowerCase()) ? `${short} (${protocol})` : short;
}

function dollars(price: number | null): string {
  return `$${price?.toLocaleString("en", { minimumFractionDigits: 2, maximumFractionDigits: 4 })}`;
}

type FieldProps = InputHTMLAttributes<HTMLInputElement> & { name: string; label: string; children?: ComponentChildren };

function Field({ label, children, ...input }: FieldProps) {
  return (
    <div class="field">
      <label for={input.name}>{label}</label>
      <input id={input.name} {...input} />
      {children && <div class="hint">{children}</div>}
    </div>
  );
}
