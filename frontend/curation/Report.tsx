/** What an import found, and what it could not know. */
import { useState } from "preact/hooks";
import { Dialog } from "../shared/Dialog";
import { number } from "../shared/format";
import type { Loom } from "./loom";

export function Report({ loom, open: arrived }: { loom: Loom; open: boolean }) {
  const [open, setOpen] = useState(arrived);
  if (!loom.importReport.value.length) return null;
  return (
    <div>
      <button type="button" class="plain" onClick={() => setOpen(true)}>
        What the import found
      </button>
      {open && (
        <Dialog title="What the import found" onClose={() => setOpen(false)}>
          <table>
            <tbody>
              {loom.importReport.value.map(([what, count]) => (
                <tr key={what}>
                  <td>{what}</td>
                  <td class="number">{number(count)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          <p class="hint">
            Selection bits come from the tree's shape. Text that came without prices gets them from {loom.model.value}{" "}
            when you first rest on a path through it.
          </p>
        </Dialog>
      )}
    </div>
  );
}
