/** How a table is read: its columns, its labels and whatever is odd about it. */
import { count, excerpt, number } from "../shared/format";
import type { Preview } from "./types";
import { Wide } from "./Wide";

export interface Choices {
  text_column?: string;
  label_column?: string;
  header?: boolean;
  merge?: boolean;
  leave_out: string[];
}

interface Props {
  preview: Preview;
  choices: Choices;
  onChange(choices: Choices): void;
}

export function Reading({ preview, choices, onChange }: Props) {
  const { columns, notes, labels } = preview;
  const text = choices.text_column ?? preview.text_column;
  const label = choices.label_column ?? preview.label_column;
  const change = (changes: Partial<Choices>) => onChange({ ...choices, ...changes });
  const options = columns.map((column) => (
    <option key={column} value={column}>
      {column}
    </option>
  ));
  const tick = (name: string, wanted: boolean) =>
    change({ leave_out: wanted ? choices.leave_out.filter((each) => each !== name) : [...choices.leave_out, name] });
  const look = (at: number) => (columns[at] === text || columns[at] === label ? "used" : "quiet");
  return (
    <>
      <div class="fields">
        <div class="field">
          <label for="text-column">The quote is in</label>
          <select
            id="text-column"
            value={text}
            onChange={(event) => change({ text_column: event.currentTarget.value })}
          >
            {options}
          </select>
        </div>
        <div class="field">
          <label for="label-column">Its label is in</label>
          <select
            id="label-column"
            value={label}
            onChange={(event) => change({ label_column: event.currentTarget.value, leave_out: [] })}
          >
            {options}
            <option value="">(no column)</option>
          </select>
        </div>
      </div>
      <label class="choice">
        <input
          type="checkbox"
          checked={choices.header ?? preview.header}
          onChange={(event) => onChange({ header: event.currentTarget.checked, leave_out: [] })}
        />
        The table has a header
      </label>
      <Wide name="The first rows">
        <table class="sample">
          <thead>
            <tr>
              {columns.map((column, at) => (
                <th key={column} class={look(at)}>
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {preview.sample.map((row, line) => (
              <tr key={line}>
                {row.map((cell, at) => (
                  <td key={at} class={look(at)}>
                    {excerpt(cell, 80)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Wide>
      {labels.length > 0 && (
        <fieldset>
          <legend>Labels to learn</legend>
          <div class="ticks">
            {labels.map(([name, rows]) => (
              <label key={name} class="choice">
                <input
                  type="checkbox"
                  checked={!choices.leave_out.includes(name)}
                  onChange={(event) => tick(name, event.currentTarget.checked)}
                />
                <span>
                  {name} <span class="quiet">{number(rows)}</span>
                </span>
              </label>
            ))}
          </div>
        </fieldset>
      )}
      {notes.length > 0 && (
        <ul class="notes" aria-label="Worth knowing">
          {notes.map((note) => (
            <li key={note.kind}>
              {count(note.count, "row")} {note.message}
              {note.examples.length > 0 && <span class="quiet">: {note.examples.join(" · ")}</span>}
            </li>
          ))}
        </ul>
      )}
      {notes.some((note) => note.kind === "spelling") && (
        <label class="choice">
          <input
            type="checkbox"
            checked={choices.merge ?? true}
            onChange={(event) => change({ merge: event.currentTarget.checked })}
          />
          Merge labels that differ only by case or spaces
        </label>
      )}
    </>
  );
}
