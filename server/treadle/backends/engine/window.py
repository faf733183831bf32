"""Which earlier tokens a model sees once the text is longer than its window."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Window:
    size: int
    start_token: int | None = None
    """Kept in front when the window moves, for models that are always given one."""

    def start(self, position: int) -> int:
        """The first token seen by the token at `position`.

        It depends only on the position, so drawing and pricing agree. It moves by a quarter of the
        window at a time, so the prefix cache stays useful between moves.
        """
        stride = max(1, self.size // 4)
        return max(0, -((self.size - position) // stride) * stride)

    def view(self, tokens: list[int], start: int) -> list[int]:
        if start and self.start_token is not None:
            return [self.start_token, *tokens[start + 1 :]]
        return tokens[start:]
