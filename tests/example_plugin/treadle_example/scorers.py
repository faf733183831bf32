from treadle.sdk.registries import scorers


class Length:
    key, title, needs_target = "example.length", "Longer is better", False

    def score(self, texts, prompt="", target=""):
        return [float(len(text)) for text in texts]


@scorers.offer
def offered(project):
    return [Length()]
