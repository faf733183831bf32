"""How projects set off work in the layers above. Each is sent inside the transaction that makes the change."""

from django.dispatch import Signal

project_created = Signal()
"""With `project` and `user`."""
project_deleting = Signal()
"""With `project` and `user`, just before the project goes."""
activity_logged = Signal()
"""With `project`."""
access_changed = Signal()
"""With `user`, or None if it may concern anyone."""
