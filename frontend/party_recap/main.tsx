/** “Save as a picture” on a recap. The browser draws the card, since it has fonts for nicknames in any script. */
import "./recap.css";

const WIDTH = 1080;
const MARGIN = 90;
const TEXT_SIZE = 50;
const LINE_HEIGHT = 72;
const COLOURS = { paper: "#fbf8f2", ink: "#26211b", quiet: "#675e52", accent: "#a8431f" };
const SERIF = '"Source Serif", Georgia, serif';

interface Word {
  text: string;
  colour: string;
  x: number;
  line: number;
}

/** Breaks the story into lines between its words. */
function layOut(story: Element, pen: CanvasRenderingContext2D): Word[] {
  const words: Word[] = [];
  let [x, line] = [MARGIN, 0];
  for (const span of story.children) {
    const colour = span.matches(".prompt") ? COLOURS.quiet : span.matches(".typed") ? COLOURS.accent : COLOURS.ink;
    for (const { segment, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(
      (span.textContent ?? "").replace(/\s+/g, " "),
    )) {
      const width = pen.measureText(segment).width;
      if (isWordLike && x + width > WIDTH - MARGIN) [x, line] = [MARGIN, line + 1];
      words.push({ text: segment, colour, x, line });
      x += width;
    }
  }
  return words;
}

function draw(card: HTMLElement): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const write = (text: string, font: string, colour: string, x: number, y: number) => {
    Object.assign(pen, { font, fillStyle: colour }).fillText(text, x, y, WIDTH - x - MARGIN / 2);
  };
  const textOf = (selector: string) => card.querySelector(selector)?.textContent ?? "";
  const storyFont = `${TEXT_SIZE}px ${SERIF}`;
  pen.font = storyFont;
  const words = layOut(card.querySelector(".prose") as Element, pen);
  const storyHeight = ((words.at(-1)?.line ?? 0) + 1) * LINE_HEIGHT;
  canvas.height = Math.max(WIDTH, storyHeight + 460);
  Object.assign(pen, { fillStyle: COLOURS.paper }).fillRect(0, 0, WIDTH, canvas.height);
  Object.assign(pen, { fillStyle: COLOURS.accent }).fillRect(0, 0, WIDTH, 18);
  write(`Treadle · ${card.dataset.game}`, `600 36px ${SERIF}`, COLOURS.accent, MARGIN, 120);
  const top = (canvas.height - storyHeight) / 2 + TEXT_SIZE / 2;
  for (const { text, colour, x, line } of words) write(text, storyFont, colour, x, top + line * LINE_HEIGHT);
  write(textOf(".names"), `600 44px ${SERIF}`, COLOURS.ink, MARGIN, canvas.height - 130);
  write(textOf(".facts"), "30px system-ui, sans-serif", COLOURS.quiet, MARGIN, canvas.height - 80);
  return canvas;
}

for (const card of document.querySelectorAll<HTMLElement>("article")) {
  card.querySelector(".picture")?.addEventListener("click", () => {
    const href = draw(card).toDataURL("image/png");
    Object.assign(document.createElement("a"), { href, download: "treadle-story.png" }).click();
  });
}
