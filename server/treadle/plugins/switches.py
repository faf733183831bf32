from treadle.accounts.models import Policy
from treadle.plugins.declaration import Plugin
from treadle.plugins.discovery import installed


def enabled() -> dict[str, Plugin]:
    """The installed plugins that the admin has not switched off."""
    off = Policy.current().plugins_off
    return {name: plugin for name, plugin in installed().items() if name not in off}
