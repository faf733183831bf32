/** A file's first rows, and some of those that have more cells than the header. */
import { excerpt } from "../shared/format";
import { Scroller } from "./Scroller";
import type { Preview } from "./types";

export function PreviewTable({ preview: { columns, sample }, used }: { preview: Preview; used: string[] }) {
  const look = (at: number) => (at >= columns.length ? "extra" : used.includes(columns[at] ?? "") ? "used" : "quiet");
  const extra = Math.max(0, ...sample.map((row) => row.length - columns.length));
  return (
    <Scroller name="The first rows">
      <table class="sample">
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={column} class={look(at)}>
                {column}
              </th>
            ))}
            {extra > 0 && (
              <th colSpan={extra} class="extra">
                Extra cells
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {sample.map((row, line) => (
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
    </Scroller>
  );
}
