interface Props {
  label: string;
  name: string;
  initial?: number | null;
  min: number;
  max?: number;
  fractional?: boolean;
  optional?: boolean;
  hint?: string;
}

export function NumberField({ label, name, initial, min, max, fractional, optional, hint }: Props) {
  return (
    <div class="field">
      <label for={name}>{label}</label>
      <input
        id={name}
        name={name}
        type="number"
        min={min}
        max={max}
        step={fractional ? "any" : 1}
        required={!optional}
        placeholder={optional ? "none" : undefined}
        defaultValue={initial?.toString()}
      />
      {hint && <span class="hint">{hint}</span>}
    </div>
  );
}

export function CapFields({
  caps,
}: {
  caps: { max_trials: number; max_tokens?: number | null; max_cost?: number | null };
}) {
  return (
    <div class="fields">
      <NumberField label="Most trials a pair" name="max_trials" initial={caps.max_trials} min={1} max={5000} />
      <NumberField label="Most tokens in all" name="max_tokens" initial={caps.max_tokens} min={1} optional />
      <NumberField
        label="Most dollars in all"
        name="max_cost"
        initial={caps.max_cost}
        min={0.0001}
        fractional
        optional
      />
    </div>
  );
}

/** The values of a form's number fields, with null for an empty one. */
export function numbersOf(form: HTMLFormElement): Record<string, number | null> {
  const fields = [...form.querySelectorAll<HTMLInputElement>("input[type=number]")];
  return Object.fromEntries(fields.map(({ name, value }) => [name, value ? Number(value) : null]));
}
