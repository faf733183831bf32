"""Builds the vectors folder, which spares an install from embedding anything for the stock models."""

from treadle.sdk.compute import finish
from treadle.sdk.language import named
from treadle_coiner.science.coinage import open_reader
from treadle_coiner.science.dictionary import open_dictionary
from treadle_coiner.science.picture_words import describe
from treadle_coiner.science.requests import CRITIC, ENCODER, PICTURE_MODEL
from treadle_coiner.science.spaces import open_picture_model, open_space
from treadle_coiner.science.vector_cache import SHIPPED


def main() -> None:
    """Delete the folder first. The stock models then save into it, as into any cache."""
    finish(open_dictionary(named(ENCODER), SHIPPED, open_space(named(ENCODER)).embed))
    for weights in named(ENCODER), named(CRITIC):
        finish(open_reader(weights, SHIPPED, open_space(weights).embed(["word"])[0]))
    embed = open_picture_model(named(PICTURE_MODEL)).embed
    finish(describe(named(PICTURE_MODEL), SHIPPED, embed, embed(["word"])[0]))
    for lock in SHIPPED.glob("*.lock"):
        lock.unlink()


if __name__ == "__main__":
    main()
