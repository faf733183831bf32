/** The controls of a search, as fields of the form around them. */
import { Field, Select } from "./Field";
import type { Controls } from "./types";

export const DEFAULTS: Controls = {
  method: "blend",
  count: 6,
  shortest: 6,
  longest: 12,
  part: "any",
  strangeness: 0.3,
  banned: [],
  like: "",
  rounds: 1,
  title_words: 1,
};

export function readControls(form: FormData): Controls {
  const text = (name: string) => String(form.get(name) ?? "").trim();
  const numbers = ["count", "shortest", "longest", "strangeness", "rounds", "title_words", "seed"].filter(text);
  return {
    ...DEFAULTS,
    ...Object.fromEntries(numbers.map((name) => [name, Number(text(name))])),
    method: (text("method") || DEFAULTS.method) as Controls["method"],
    part: (text("part") || DEFAULTS.part) as Controls["part"],
    like: text("like"),
    banned: text("banned").match(/[^\s,;]+/g) ?? [],
  };
}

interface Props {
  controls: Controls;
  guest: boolean;
  /** Whether to start on a two-word title. */
  titled?: boolean;
}

export function ControlFields({ controls, guest, titled }: Props) {
  const whole = (name: "count" | "shortest" | "longest", min: number, max: number) => (
    <input type="number" name={name} min={min} max={max} defaultValue={controls[name]} />
  );
  return (
    <>
      <Field label="Part of speech">
        <Select name="part" value={controls.part} options={["any", "noun", "verb", "adjective"]} />
      </Field>
      <Field label="Fewest letters">{whole("shortest", 4, 20)}</Field>
      <Field label="Most letters">{whole("longest", 4, 20)}</Field>
      <Field label="Strangeness" hint="From homely to outlandish">
        <input type="range" name="strangeness" min={0} max={1} step={0.05} defaultValue={controls.strangeness} />
      </Field>
      <Field label="Banned pieces">
        <input name="banned" placeholder="ness, un" defaultValue={controls.banned.join(", ")} />
      </Field>
      <Field label="Stay close to">
        <input name="like" placeholder="a word" maxLength={100} defaultValue={controls.like} />
      </Field>
      <Field label="How many">{whole("count", 1, guest ? 6 : 12)}</Field>
      <Field label="Seed">
        <input type="number" name="seed" min={0} max={2 ** 32 - 1} placeholder="random" />
      </Field>
      {!guest && (
        <Field label="Forced novelty" hint="Each round bans the pieces of the last">
          <Select
            name="rounds"
            value={controls.rounds}
            options={[["1", "off"], ...[2, 3, 4, 5, 6].map((rounds) => [`${rounds}`, `${rounds} rounds`])]}
          />
        </Field>
      )}
      <Field label="Form" hint="A title adds real words">
        <Select
          name="title_words"
          key={titled}
          value={titled ? 2 : controls.title_words}
          options={[
            ["1", "one word"],
            ["2", "a two-word title"],
            ["3", "a three-word title"],
          ]}
        />
      </Field>
      {!guest && (
        <Field label="Search" hint="Gumbel-softmax is slower and stranger">
          <Select
            name="method"
            value={controls.method}
            options={[
              ["blend", "Blends"],
              ["gumbel", "Gumbel-softmax"],
            ]}
          />
        </Field>
      )}
    </>
  );
}
