import { Fit } from "../party/Fit";
import type { Player, Stage } from "../party/types";
import { listed } from "../party/words";
import { number } from "../shared/format";
import { StartButton } from "./Lobby";

/** The back of a room can read this many rows. Everyone has their own place on their phone. */
const MOST_ROWS = 10;
const CONFETTI = 36;

const ranked = (players: Player[]): Player[] => [...players].sort((a, b) => a.place - b.place);

export function Ranking({ stage: { scene, round } }: { stage: Stage }) {
  return (
    <>
      <div class="heading">
        <h1>Who came closest to “{round?.themes[0]?.title}”?</h1>
      </div>
      <Fit class={`table${scene.options.length > MOST_ROWS ? " long" : ""}`}>
        {scene.options.map(({ label, names, warmth }) => (
          <div key={names.join()} class="line warmth">
            <span class="place">{label}</span>
            <span class="who">{listed(names)}</span>
            <span class="track">
              <span style={{ width: `${warmth}%` }} />
            </span>
            <b>{warmth}°</b>
          </div>
        ))}
      </Fit>
    </>
  );
}

export function Scores({ stage: { scene, players } }: { stage: Stage }) {
  const most = Math.max(1, ...players.map(({ points }) => points));
  return (
    <>
      <div class="heading">
        <h1>{scene.title}</h1>
        {scene.note && <p class="note">{scene.note}</p>}
      </div>
      <Fit class="table">
        {ranked(players)
          .slice(0, MOST_ROWS)
          .map((player) => (
            <div key={player.number} class={`line colour-${player.number % 8}`}>
              <span class="place">{player.place}</span>
              <span class="who">
                <Name player={player} />
              </span>
              <span class="bar">
                <span style={{ width: `${(100 * player.points) / most}%` }} />
              </span>
              <b>{number(player.points, 0)}</b>
              <span class="gained">{player.gained > 0 && `+${number(player.gained, 0)}`}</span>
            </div>
          ))}
      </Fit>
    </>
  );
}

function Name({ player }: { player: Player }) {
  return (
    <>
      <bdi>{player.name}</bdi>
      {player.bot && <small> bot</small>}
    </>
  );
}

export function Podium({ stage: { players, recap } }: { stage: Stage }) {
  const winners = players.filter(({ place, points }) => place === 1 && points > 0).map(({ name }) => name);
  // Everyone who ties for a step stands on it.
  const steps = [2, 1, 3].map((place) => players.filter((player) => player.place === place && player.points > 0));
  return (
    <>
      <div class="confetti" aria-hidden="true">
        {Array.from({ length: CONFETTI }, (_, index) => (
          <i
            key={index}
            class={`colour-${index % 7}`}
            style={{ left: `${(index * 37) % 100}%`, animationDelay: `${(index * 0.53) % 3}s` }}
          />
        ))}
      </div>
      <Fit class="podium">
        <h1>{winners.length ? `${listed(winners)} ${winners.length > 1 ? "win" : "wins"}!` : "Nobody scored"}</h1>
        <div class="steps">
          {steps.map(
            ([first, ...others]) =>
              first && (
                <div key={first.place} class={`step place-${first.place} colour-${first.number % 8}`}>
                  {[first, ...others].map((player) => (
                    <b key={player.number}>
                      <Name player={player} />
                    </b>
                  ))}
                  <div>
                    <b>{first.place}</b>
                    {number(first.points, 0)} points
                  </div>
                </div>
              ),
          )}
        </div>
      </Fit>
      <div class="go">
        <StartButton>Play again</StartButton>
        <a href={recap} target="_blank" rel="noopener">
          Read and share the stories
        </a>
      </div>
    </>
  );
}
