/** A story growing on the stage, move by move, with the hand that each move was picked from. */
import { useEffect } from "preact/hooks";
import { useSecondsLeft } from "../party/clock";
import { Fit } from "../party/Fit";
import type { Clock, Stage, Story } from "../party/types";
import { listed } from "../party/words";
import { bits } from "../shared/format";
import { play } from "./sound";

/** The whole story stays up for this long before the next scene. */
const REST_SECONDS = 3;

export function StoryText({ opening, story, shown = Infinity }: { opening: string; story: Story; shown?: number }) {
  return (
    <p class="story" dir="auto">
      <span class="opening">{opening}</span>
      {story.passages.map(({ text, typed }, index) => (
        <span
          key={index}
          class={[typed && "typed", index >= shown && "later", index === shown - 1 && "latest"]
            .filter(Boolean)
            .join(" ")}
        >
          {text}
        </span>
      ))}
    </p>
  );
}

export function Replay(props: { opening: string; story: Story; clock: Clock | null; seconds: number }) {
  const { opening, story, clock, seconds } = props;
  const elapsed = (clock?.seconds ?? 0) - useSecondsLeft(clock);
  const shown = Math.min(story.passages.length, 1 + Math.floor((elapsed / seconds) * (story.passages.length - 1)));
  useEffect(() => play("card"), [shown]);
  const { text = "", typed = false, passed_over = [] } = story.passages[shown - 1] ?? {};
  const hand = passed_over.map((each) => ({ text: each, picked: false }));
  hand.splice(text.length % (hand.length + 1), 0, { text, picked: true });
  return (
    <>
      <Fit class="page">
        <StoryText opening={opening} story={story} shown={shown} />
      </Fit>
      <div key={shown} class="dealt" aria-hidden="true">
        {typed && <p class="picked">✎ Typed by hand</p>}
        {hand.length > 1 &&
          hand.map((card, index) => (
            <p key={index} class={card.picked ? "picked" : "passed"} dir="auto">
              <span>{card.text}</span>
            </p>
          ))}
      </div>
    </>
  );
}

export function Byline({ story }: { story: Story }) {
  return (
    <p class="byline">
      <b>{listed(story.names)}</b>
      {story.warmth !== null && <span class="degrees">{story.warmth}°</span>}
      {story.bits !== null && <span>{bits(Math.round(story.bits))} of steering</span>}
    </p>
  );
}

export function Reading({ stage: { round, scene, clock } }: { stage: Stage }) {
  return (
    round &&
    scene.story && (
      <>
        <div class="heading">
          <h1>{scene.title}</h1>
          {scene.story.names.length > 0 && <Byline story={scene.story} />}
        </div>
        <Replay
          opening={round.opening}
          story={scene.story}
          clock={clock}
          seconds={(clock?.seconds ?? 0) - REST_SECONDS}
        />
      </>
    )
  );
}
