"""Private things for test_outsiders.py to try to reach.

Each plugin has tests/NAME/world.py, whose `populate(project, owner)` makes one of each of its objects.
"""

from dataclasses import dataclass, field

SECRET = "Confidential"
"""Put it in every private text. No answer to a stranger or an outsider may hold it."""


@dataclass
class World:
    parameters: dict[str, object]
    """A value for each parameter in the plugin's routes."""
    topics: list[str]
    """A private topic of each kind."""
    public: set[str] = field(default_factory=set)
    """Routes, as Django writes them, and kinds of topic that are meant for anyone. They still must not leak."""
    members: set[str] = field(default_factory=set)
    """The same, for anyone who is signed in."""
    bodies: dict[str, dict] = field(default_factory=dict)
    """Fields to send to a route, where those made up from its schema would be refused before access is checked."""
