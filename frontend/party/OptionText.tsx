import type { Option } from "./types";

export function OptionText({ option: { text, passages } }: { option: Option }) {
  return (
    <span dir="auto">
      {passages.length === 0 && text}
      {passages.map((passage, index) => (
        <span key={index} class={passage.typed ? "typed" : ""}>
          {passage.text}
        </span>
      ))}
    </span>
  );
}
