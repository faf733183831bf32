"""Text to tokens and back, in whole characters, with special tokens out of users' reach."""

import re
import secrets
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

from jinja2 import TemplateError
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import Metaspace
from transformers import AutoTokenizer

from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import Message, Piece
from treadle.errors import Refused
from treadle.text import BROKEN, storable

LONGEST_CHARACTER = 4


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._source = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._plain = Tokenizer.from_str(self._source.backend_tokenizer.to_str())
        self._plain.encode_special_tokens = True
        self._plain.no_truncation()
        self._plain.no_padding()
        if isinstance(self._plain.pre_tokenizer, Metaspace):
            # A typed span continues the text, so it must not gain a space of its own.
            self._plain.pre_tokenizer.prepend_scheme = "never"
        self._specials = {
            token.content: index for index, token in self._plain.get_added_tokens_decoder().items() if token.special
        }
        begin, self.end_token = self._source.bos_token_id, self._source.eos_token_id
        self.start_token: int = self.end_token if begin is None else begin
        self.adds_start: bool = self._source.encode("a")[0] == begin
        self.chats = bool(self._source.chat_template)
        self._anchor = self._ids("a")

    def encode(self, text: str, opening: bool = False) -> list[Piece]:
        """Tokenise `text` by itself. An `opening` gets the start token where the model needs it."""
        encoding = self._plain.encode(text, add_special_tokens=False)
        offsets = encoding.offsets
        cuts = [0, *(min(this[1], after[0]) for this, after in pairwise(offsets)), len(text)]
        pieces = [Piece(token, text[cuts[i] : cuts[i + 1]]) for i, token in enumerate(encoding.ids)]
        if opening and (self.adds_start or not pieces):
            pieces.insert(0, Piece(self.start_token, ""))
        return pieces

    def decode(self, tokens: list[int]) -> str:
        """The text of `tokens` in mid-text, where decoders strip no leading space."""
        text: str = self._plain.decode(self._anchor + tokens, skip_special_tokens=False)
        return text[1:]

    def chat(self, messages: list[Message]) -> list[int]:
        """The context that asks for the assistant's next turn. Only the template can add special tokens."""
        if not self.chats:
            raise Refused("This is a base model: it has no chat template.")
        mark = secrets.token_hex(8)
        slots = [{"role": message.role, "content": f"{mark}{i}{mark}"} for i, message in enumerate(messages)]
        try:
            frame = str(self._source.apply_chat_template(slots, tokenize=False, add_generation_prompt=True))
        except TemplateError as error:
            raise Refused(f"This model's chat template refused the conversation: {error}") from error
        specials = "|".join(map(re.escape, sorted(self._specials, key=len, reverse=True)))
        tokens: list[int] = []
        for index, part in enumerate(re.split(f"({specials})", frame)):
            if index % 2:
                tokens.append(self._specials[part])
            else:
                tokens += self._ids(re.sub(rf"{mark}(\d+){mark}", lambda slot: messages[int(slot[1])].text, part))
        return tokens

    def starting_with(self, prefix: str) -> list[int]:
        wanted = prefix.lstrip().casefold()
        return [token for token, text in enumerate(self._folded) if text.startswith(wanted)]

    @cached_property
    def _folded(self) -> list[str]:
        texts = self._plain.decode_batch([[token] for token in range(self._plain.get_vocab_size())])
        return [text.lstrip().casefold() for text in texts]

    def _ids(self, text: str) -> list[int]:
        ids: list[int] = self._plain.encode(text, add_special_tokens=False).ids
        return ids


class Speller:
    """Turns a stream of tokens into whole characters."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.waiting: list[int] = []

    def add(self, token: int, last: bool = False) -> str:
        """The characters that `token` completes. The `last` token gives up on an unfinished one."""
        self.waiting.append(token)
        text = self._vocabulary.decode(self.waiting)
        if text.endswith(BROKEN) and len(self.waiting) < LONGEST_CHARACTER and not last:
            return ""
        self.waiting = []
        return storable(text)


@lru_cache(maxsize=32)
def open_vocabulary(weights: Weights) -> Vocabulary:
    """It needs none of the weights, so a model need not be loaded, or even local, to be tokenised for."""
    folder = weights.fetch_tokenizer()
    with weights.loading(folder, "a tokenizer"):
        return Vocabulary(folder)
