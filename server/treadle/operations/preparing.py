"""What every process does before it serves. Several may start at once, so they take turns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.crypto import salted_hmac

from treadle.catalogue.actions import add_stock
from treadle.errors import Refused
from treadle.operations.backups import back_up
from treadle.operations.models import Install
from treadle.operations.plugin_checks import check_plugins

Say = Callable[[str], None]
_LOCK = int.from_bytes(b"treadle")


def prepare(say: Say) -> None:
    check_plugins()
    with _in_turn():
        _migrate(say)
        check_secret_key()
        add_stock()


def check_secret_key() -> None:
    own = salted_hmac("treadle.install", "", algorithm="sha256").hexdigest()
    if Install.objects.get_or_create(pk=1, defaults={"key_fingerprint": own})[0].key_fingerprint != own:
        raise Refused(
            "This database belongs to another secret key. Give every process the same TREADLE_SECRET_KEY: "
            "the text of secret.key in the first one's data folder, or in a backup."
        )


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _migrate(say: Say) -> None:
    if not pending_migrations():
        return
    # A first start that was cut short has no people, and nothing to lose.
    if Install._meta.db_table in connection.introspection.table_names() and Install.objects.exists():
        check_secret_key()
        path = settings.DATA_DIR / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
        path.parent.mkdir(exist_ok=True)
        say(f"Backing up to {path} before upgrading…")
        back_up(path)
    say("Preparing the database…")
    call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _in_turn() -> Iterator[None]:
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        yield
    finally:
        connection.close()  # Which gives up the lock.
