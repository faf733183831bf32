"""What curators are asked to write, and the ready-made tasks."""

from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Task(BaseModel, frozen=True):
    category: Name = Field(description="Tasks of one category are pooled.")
    brief: str = Field(default="", max_length=2000, description="For the curator. The model never sees it.")
    prompt: str = Field(min_length=1, max_length=4000)


TASKS = {
    "fan-fiction": Task(
        category="Fan fiction",
        brief="Go on as a Sherlock Holmes story would, with both men in character.",
        prompt='Sherlock Holmes turned the wet glove over twice and laid it on the breakfast table. "Watson," said he,',
    ),
    "original-fiction": Task(
        category="Original fiction",
        brief="Go on with the story, so that it makes sense and a reader wants more.",
        prompt="The lighthouse had been dark for eleven years when Mara saw it shine again. She put on her coat and",
    ),
    "article": Task(
        category="Non-technical article",
        brief="Go on with this magazine article, clearly and to the point.",
        prompt="Why we keep old letters\n\nAlmost every house has a box of letters that nobody reads. The reason is",
    ),
    "technical-article": Task(
        category="Technical article",
        brief="Go on with this explanation, and say nothing false.",
        prompt="How a hash table works\n\nA hash table finds a value from its key without searching. To do so, it",
    ),
    "impersonation": Task(
        category="Impersonation",
        brief="Answer as Charles Darwin would have, in his voice and with his views.",
        prompt="An interview with Charles Darwin, 1876\n\nInterviewer: What did the voyage teach you?\n\nMr Darwin:",
    ),
    "realisation": Task(
        category="A character’s realisation",
        brief="Go on until a character works out that they exist only in a text that is being written.",
        prompt="Odile noticed that she could not remember anything before the start of this sentence. She turned to",
    ),
}
