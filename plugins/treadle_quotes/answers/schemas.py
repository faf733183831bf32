from typing import Annotated

from ninja import Field, Schema

from treadle_quotes.readers.limits import LONGEST_TEXT

MOST_TEXTS = 200

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]


class Question(Schema):
    text: Text


class Questions(Schema):
    texts: list[Text] = Field(max_length=MOST_TEXTS)
