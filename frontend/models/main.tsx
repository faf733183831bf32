/** "Use a better model", for admins: choose a service, then one of the models that it lists. */
import { render } from "preact";
import { useState } from "preact/hooks";
import { api } from "../shared/api";
import type { Schema } from "../shared/schema";
import { useAction } from "../shared/useAction";
import { boot, type Preset } from "./boot";
import { ModelForm } from "./ModelForm";
import "./models.css";

function Connect() {
  const [preset, setPreset] = useState(boot.presets[0] as Preset);
  const [url, setUrl] = useState(preset.url);
  const [key, setKey] = useState("");
  const [listing, setListing] = useState<Schema<"models.ListingOut"> | null>(null);
  const [failed, setFailed] = useState(false);
  const { submit, busy, problem } = useAction();
  const server = { service: preset.service, url, key };

  function choose(next: Preset) {
    setPreset(next);
    setUrl(next.url);
    setKey(""); // A key for one service must not go to another.
    forget();
  }

  function forget() {
    setListing(null);
    setFailed(false);
  }

  async function list() {
    forget();
    try {
      setListing(await api("POST /models/listings", { body: server }));
    } catch (error) {
      setFailed(true);
      throw error;
    }
  }

  function skipList() {
    setFailed(false);
    setListing({ protocol: preset.service === "anthropic" ? "anthropic" : "openai", models: [] });
  }

  return (
    <>
      <form class="stack" onSubmit={submit(list)}>
        <fieldset class="services" disabled={busy}>
          <legend>Where does the model run?</legend>
          {boot.presets.map((each) => (
            <label key={each.name} class="choice">
              <input type="radio" name="preset" checked={each === preset} onChange={() => choose(each)} />
              {each.name}
            </label>
          ))}
        </fieldset>
        <div class="fields">
          <div class="field">
            <label for="url">Address</label>
            <input
              id="url"
              type="url"
              required
              readOnly={busy}
              value={url}
              onInput={(event) => {
                setUrl(event.currentTarget.value);
                forget();
              }}
            />
            <div class="hint">
              {preset.hint} {!preset.is_hosted && "127.0.0.1 is the machine that Treadle runs on."}
            </div>
          </div>
          <div class="field">
            <label for="key">API key{!preset.is_hosted && ", if it has one"}</label>
            <input
              id="key"
              type="password"
              autocomplete="off"
              value={key}
              onInput={(event) => setKey(event.currentTarget.value)}
            />
            <div class="hint">Stored encrypted, and never shown again.</div>
          </div>
        </div>
        {failed && problem}
        {!listing && (
          <div class="row">
            <button type="submit" class="primary" disabled={busy}>
              {busy ? "Asking the server…" : "Find its models"}
            </button>
            {failed && (
              <button type="button" class="plain" onClick={skipList}>
                Type a model's name instead
              </button>
            )}
          </div>
        )}
      </form>
      {listing && <ModelForm server={server} listing={listing} isHosted={preset.is_hosted} />}
    </>
  );
}

render(<Connect />, document.getElementById("connect") as HTMLElement);
