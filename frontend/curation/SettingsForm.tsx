/** The settings of a draw. */
import type { Loom } from "./loom";
import type { Settings } from "./types";

export function SettingsForm({ loom }: { loom: Loom }) {
  const settings = loom.settings.value;
  const set = (change: Partial<Settings>) => {
    loom.settings.value = { ...settings, ...change };
  };
  const numeric = (
    name: "drafts" | "max_tokens" | "temperature" | "top_p" | "doubt",
    label: string,
    min: number,
    max: number,
    step: 1 | "any",
  ) => (
    <div class="field">
      <label for={name}>{label}</label>
      <input
        id={name}
        type="number"
        required
        min={min}
        max={max}
        step={step}
        value={settings[name]}
        onChange={({ currentTarget: field }) => field.reportValidity() && set({ [name]: field.valueAsNumber })}
      />
    </div>
  );
  return (
    <div class="stack">
      <div class="fields">
        {numeric("drafts", "Drafts", 1, 16, 1)}
        {numeric("max_tokens", "Tokens at most", 1, 512, 1)}
        <div class="field">
          <label for="stop_at">Stop early</label>
          <select
            id="stop_at"
            value={settings.stop_at}
            onChange={(event) => set({ stop_at: event.currentTarget.value as Settings["stop_at"] })}
          >
            <option value="none">Never</option>
            <option value="sentence">At a sentence's end</option>
            <option value="paragraph">At a paragraph's end</option>
            <option value="doubt">Where the model is undecided</option>
          </select>
        </div>
        {settings.stop_at === "doubt" && numeric("doubt", "Doubt, in bits of entropy", 0.5, 20, "any")}
        {!loom.fixed && numeric("temperature", "Temperature", 0, 5, "any")}
        {!loom.fixed && numeric("top_p", "Top-p", 0.01, 1, "any")}
      </div>
      <p class="hint">
        {loom.fixed
          ? `Every draw in this tree is at temperature ${loom.fixed.temperature}.`
          : "A lower temperature or top-p gives safer drafts. That changes the generator, and the label says so."}
      </p>
      <div class="field">
        <label for="stop">Also stop after any of these, one to a line</label>
        <textarea
          id="stop"
          rows={2}
          defaultValue={settings.stop.join("\n")}
          onChange={(event) => set({ stop: event.currentTarget.value.split("\n").filter(Boolean) })}
        />
      </div>
      {loom.models.value.length > 0 && <Steering loom={loom} />}
    </div>
  );
}

function Steering({ loom }: { loom: Loom }) {
  const steering = loom.steering.value;
  const set = (change: Partial<typeof steering>) => {
    loom.steering.value = { ...steering, ...change };
  };
  return (
    <>
      <div class="field">
        <label for="model">Model</label>
        <select id="model" value={loom.modelName()} onChange={(event) => set({ model: event.currentTarget.value })}>
          {[...new Set([loom.model.value, ...loom.models.value])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </div>
      <div class="field">
        <label for="note">Steering note</label>
        <textarea
          id="note"
          rows={2}
          maxLength={2000}
          placeholder="A ghost story, told in short sentences."
          value={steering.note}
          onInput={(event) => set({ note: event.currentTarget.value })}
        />
        <span class="hint">The model reads it first, and readers never do. Each draft shows what that cost.</span>
      </div>
    </>
  );
}
