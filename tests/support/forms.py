"""Reading a page's forms and links, as a browser would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    attributes: dict
    values: dict = field(default_factory=dict)
    """What it would send untouched, without the empty fields."""
    buttons: list = field(default_factory=list)
    """The attributes of each enabled button that sends it."""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.links, self._form, self._select = [], [], None, None
        self.feed(html)

    def form(self, call):
        """The first form that makes this API call and carries a revision."""
        return next(
            each for each in self.forms if each.attributes.get("data-api") == call and "revision" in each.values
        )

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if tag == "a" and found.get("href", "").startswith("/"):
            self.links.append(found["href"].partition("#")[0])
        elif tag == "form":
            self.forms.append(form := Form(found))
            self._form = form
        elif self._form and "disabled" not in found:
            self._read_field(tag, found, self._form.values)

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None

    def _read_field(self, tag, found, values):
        name, kind, value = found.get("name"), found.get("type"), found.get("value")
        if tag == "button" and kind != "button":
            self._form.buttons.append(found)
        elif tag == "select":
            self._select = name
        elif tag == "option" and self._select and value and ("selected" in found or self._select not in values):
            values[self._select] = value
        elif tag == "input" and name and kind == "checkbox":
            ticked = "checked" in found
            values[name] = ticked if value is None else values.get(name, []) + [value] * ticked
        elif tag == "input" and name and value and (kind != "radio" or "checked" in found):
            values[name] = value
