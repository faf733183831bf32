"""Text to tokens and back, in whole characters. Text that spells a special token stays ordinary text."""

import json
import re
import secrets
from bisect import bisect_left, bisect_right
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from tokenizers import AddedToken, Tokenizer
from transformers import AutoTokenizer

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import Message, Piece
from treadle.errors import Refused
from treadle.text import BROKEN, storable

LONGEST_CHARACTER = 4
"""In bytes, and so in tokens."""


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._source = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._layout = self._source.backend_tokenizer.to_str()
        self._opening = _tokenizer(self._layout)
        """For the start of a text, where SentencePiece adds a space."""
        layout = json.loads(self._layout)
        steps = {key: _without_prefix_space(layout[key]) for key in ("normalizer", "pre_tokenizer")}
        self._continuing = self._opening if layout | steps == layout else _tokenizer(json.dumps(layout | steps))
        """For text that continues other text, and so must gain no space."""
        self._specials = {i: token for i, token in self._opening.get_added_tokens_decoder().items() if token.special}
        begin, end = self._source.bos_token_id, self._source.eos_token_id
        self.start_token: int = end if begin is None else begin
        self.end_tokens = sorted({*_declared_end_tokens(folder), end} - {None})
        self.adds_start: bool = self._source.encode("a")[0] == begin
        self._anchor: list[int] = self._continuing.encode("a", add_special_tokens=False).ids
        self.text_of = cache(lambda token: storable(self.decode([token])))

    def encode(self, text: str, opening: bool = False) -> list[Piece]:
        """Tokenise `text` by itself. An `opening` gets the start token and the space that the model expects, if any."""
        encoding = (self._opening if opening else self._continuing).encode(text, add_special_tokens=False)
        cuts = [0, *(min(this[1], after[0]) for this, after in pairwise(encoding.offsets)), len(text)]
        pieces = [Piece(token, text[cuts[i] : cuts[i + 1]]) for i, token in enumerate(encoding.ids)]
        if opening and (self.adds_start or not pieces):
            pieces.insert(0, Piece(self.start_token, ""))
        return pieces

    def decode(self, tokens: list[int]) -> str:
        """The text of `tokens` in the middle of a text, where decoders strip no leading space."""
        text: str = self._continuing.decode(self._anchor + tokens, skip_special_tokens=False)
        return text[1:]

    @cached_property
    def chats(self) -> bool:
        """Whether the model is tuned for chat.

        Some base models, such as Qwen2.5, ship a chat template. They are told apart by their end tokens, which leave
        out the special token that closes a turn.
        """
        if not self._source.chat_template:
            return False
        try:
            closing = self._frame([Message("user", ""), Message("assistant", "")], False).rpartition(_slot(1))[2]
        except Refused:
            return True
        closers = {i for i, token in self._specials.items() if token.content in closing}
        return not closers or not closers.isdisjoint(self.end_tokens)

    def chat(self, messages: list[Message]) -> list[int]:
        """The context that asks for the assistant's next turn. Only the template can add special tokens."""
        if not self._source.chat_template:
            raise Refused("This is a base model: it has no chat template.")
        tokenizer, real_ids = self._chat_tokenizer
        specials = sorted((token.content for token in self._specials.values()), key=len, reverse=True)
        frame = re.sub("|".join(map(re.escape, specials)), lambda match: _disguised(match[0]), self._frame(messages))
        text = re.sub(_slot(r"(\d+)"), lambda slot: messages[int(slot[1])].text, frame)
        return [real_ids.get(token, token) for token in tokenizer.encode(text, add_special_tokens=False).ids]

    def _frame(self, messages: list[Message], ask: bool = True) -> str:
        """The template's text, with a slot in place of each message."""
        slots = [{"role": message.role, "content": _slot(i)} for i, message in enumerate(messages)]
        try:
            return str(self._source.apply_chat_template(slots, tokenize=False, add_generation_prompt=ask))
        except TemplateError as error:
            raise Refused(f"This model's chat template refused the conversation: {error}") from error

    @cached_property
    def _chat_tokenizer(self) -> tuple[Tokenizer, dict[int | None, int]]:
        """A tokenizer that knows the special tokens only by secret names, and the real id of each."""
        tokenizer = _tokenizer(self._layout)
        tokenizer.add_tokens(
            [
                AddedToken(_disguised(token.content), lstrip=token.lstrip, rstrip=token.rstrip, normalized=False)
                for token in self._specials.values()
            ]
        )
        return tokenizer, {tokenizer.token_to_id(_disguised(token.content)): i for i, token in self._specials.items()}

    def beginning_with(self, prefix: str, ignore_case: bool = False) -> list[int]:
        """The ordinary tokens whose text begins with `prefix`. With `ignore_case`, give it casefolded."""
        texts, order = (self.folded_texts, self._folded_order) if ignore_case else (self._texts, self._order)
        first = bisect_left(order, prefix, key=texts.__getitem__)
        return order[first : bisect_right(order, prefix, first, key=lambda token: texts[token][: len(prefix)])]

    def containing(self, folded: str) -> list[int]:
        """The tokens whose casefolded text contains `folded`."""
        joined, ends = self._joined
        return sorted({bisect_right(ends, match.start()) for match in re.finditer(re.escape(folded), joined)})

    def completing(self, typed: str) -> list[int]:
        """The tokens that begin with `typed`, ignoring case and leading spaces."""
        wanted = typed.lstrip().casefold()
        return [token for token, text in enumerate(self.folded_texts) if text.lstrip().startswith(wanted)]

    @cached_property
    def _texts(self) -> list[str]:
        """Each token's text. A special token has none."""
        anchored = [[*self._anchor, token] for token in range(self._continuing.get_vocab_size())]
        return [text[1:] for text in self._continuing.decode_batch(anchored)]

    @cached_property
    def folded_texts(self) -> list[str]:
        return [text.casefold() for text in self._texts]

    @cached_property
    def _order(self) -> list[int]:
        return sorted(range(len(self._texts)), key=self._texts.__getitem__)

    @cached_property
    def _folded_order(self) -> list[int]:
        return sorted(range(len(self._texts)), key=self.folded_texts.__getitem__)

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        return "\0".join(self.folded_texts), list(accumulate(len(text) + 1 for text in self.folded_texts))


_SECRET = secrets.token_hex(8)


def _slot(index: object) -> str:
    return f"{_SECRET}={index}={_SECRET}"


def _disguised(special: str) -> str:
    return f"{_SECRET}:{special.encode().hex()}:"


def _tokenizer(layout: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(layout)
    tokenizer.encode_special_tokens = True
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _without_prefix_space(step: Any) -> Any:
    """A normalizer or pre-tokenizer of tokenizer.json, changed so that it adds no space before the text."""
    match step:
        case {"type": "Sequence"}:
            key = "normalizers" if "normalizers" in step else "pretokenizers"
            return step | {key: [each for each in map(_without_prefix_space, step[key]) if each]}
        case {"type": "Prepend"}:
            return None
        case {"type": "Metaspace"}:
            return step | {"prepend_scheme": "never"}
        case {"type": "ByteLevel", "add_prefix_space": True}:
            return step | {"add_prefix_space": False}
    return step


def _declared_end_tokens(folder: Path) -> list[Any]:
    for path in folder / "generation_config.json", folder / "config.json":
        if path.exists():
            declared = json.loads(path.read_bytes()).get("eos_token_id")
            return declared if isinstance(declared, list) else [declared]
    return []


class Detokenizer:
    """Turns a stream of tokens into whole characters."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.pending: list[int] = []

    def add(self, token: int, last: bool = False) -> str:
        """The characters that `token` completes. The `last` token gives up on an unfinished one."""
        self.pending.append(token)
        text = self._vocabulary.decode(self.pending)
        if text.endswith(BROKEN) and len(self.pending) < LONGEST_CHARACTER and not last:
            return ""
        self.pending = []
        return storable(text)


@lru_cache(maxsize=32)
def open_vocabulary(weights: Weights) -> Vocabulary:
    """It needs none of the weights, so it also serves models that are not loaded, or not local."""
    folder = weights.fetch_tokenizer()
    with weights.loading(folder, "a tokenizer"):
        return Vocabulary(folder)
