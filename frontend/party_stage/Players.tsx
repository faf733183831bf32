import type { Player } from "../party/types";
import { api } from "../shared/api";
import { Dialog } from "../shared/Dialog";
import { useAction } from "../shared/useAction";
import { path as room } from "./boot";

function Row({ player: { number, name } }: { player: Player }) {
  const { run, submit, problem } = useAction();
  const path = { ...room, player: number };
  const rename = submit((fields) =>
    api("PUT /party/rooms/{room_id}/players/{player}", { path, body: { name: String(fields.get("name")) } }),
  );
  const remove = () =>
    confirm(`Remove ${name}? Their stories and votes go too.`) &&
    run(() => api("DELETE /party/rooms/{room_id}/players/{player}", { path }));
  return (
    <li>
      <form class="row grow" onSubmit={rename}>
        <input class="grow" name="name" dir="auto" aria-label={`Nickname of ${name}`} defaultValue={name} required />
        <button type="submit">Rename</button>
        <button type="button" class="danger" onClick={remove}>
          Remove
        </button>
      </form>
      {problem}
    </li>
  );
}

export function Players({ players, onClose }: { players: Player[]; onClose(): void }) {
  const people = players.filter(({ bot }) => !bot);
  return (
    <Dialog title="Players" onClose={onClose}>
      {people.length === 0 && <p class="quiet">Nobody has joined yet.</p>}
      <ul class="list">
        {people.map((player) => (
          <Row key={player.number} player={player} />
        ))}
      </ul>
    </Dialog>
  );
}
