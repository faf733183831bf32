"""A backup is a zip of the secret key and every table's rows, with the migrations that they were written under.

Rows are read and written through the models as those migrations left them. So a backup can be taken before an upgrade
migrates, and restored by any later release into either kind of database.
"""

import base64
import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from treadle.errors import Refused

FORMAT, VERSION = "treadle-backup", 1


def back_up(path: Path) -> list[str]:
    """Safe while Treadle runs. Returns the apps that were left out because they are not installed."""
    if path.exists():
        raise Refused(f"{path} already exists. Choose another name.")
    try:
        # Readable only by its owner, and given its name only once it is whole.
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".backup-") as draft:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive, _snapshot():
                left_out = _write(archive)
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {error.strerror}.") from error
    return left_out


def restore(path: Path) -> str:
    """Fill an empty database, and return the secret key that goes with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(f"{damaged} is damaged")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] != FORMAT or manifest["version"] != VERSION:
                raise Refused(f"{path} was made by a newer Treadle, or by something else.")
            _read(archive, [tuple(each) for each in manifest["migrations"]])
            return archive.read("secret.key").decode()
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error
    except (KeyError, ValueError, zipfile.BadZipFile) as error:
        raise Refused(f"{path} cannot be read as a Treadle backup: {error}.") from error


@contextmanager
def _snapshot() -> Iterator[None]:
    """One consistent view that blocks no writer, as `atomic` would on SQLite."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(archive: zipfile.ZipFile) -> list[str]:
    executor = MigrationExecutor(connection)
    applied = set(executor.loader.applied_migrations)
    if not (known := sorted(applied & set(executor.loader.graph.nodes))):
        raise Refused("The database is empty, so there is nothing to back up.")
    left_out = {app for app, _ in applied - set(known)}
    if newer := left_out & executor.loader.migrated_apps:
        raise Refused(f"The tables of {', '.join(sorted(newer))} were made by a newer Treadle. Back up with that one.")
    manifest = {"format": FORMAT, "version": VERSION, "made_at": timezone.now().isoformat(), "migrations": known}
    archive.writestr("manifest.json", json.dumps(manifest))
    archive.writestr("secret.key", settings.SECRET_KEY)
    for model in _tables(executor, known):
        names = [field.attname for field in model._meta.concrete_fields]
        with archive.open(_member(model), "w", force_zip64=True) as file:
            for row in model._base_manager.values(*names).iterator(_rows_at_once(model)):
                file.write(json.dumps(row, default=_plain).encode() + b"\n")
    return sorted(left_out)


def _read(archive: zipfile.ZipFile, migrations: list[Any]) -> None:
    executor = MigrationExecutor(connection)
    if missing := {app for app, name in migrations if (app, name) not in executor.loader.graph.nodes}:
        raise Refused(f"The backup needs {', '.join(sorted(missing))}, or a newer version. Install that first.")
    if connection.introspection.table_names():
        raise Refused("The database is not empty. Restore into a new TREADLE_DATA_DIR or a new database.")
    graph = executor.loader.graph
    executor.migrate([key for key in migrations if not graph.node_map[key].children & set(migrations)])
    tables = _tables(executor, migrations)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in tables:
            fields = {field.attname: field for field in model._meta.concrete_fields}
            for field in fields.values():
                field.auto_now = field.auto_now_add = False  # Or every time would become now.
            with archive.open(_member(model)) as file:
                while rows := [json.loads(line) for line in islice(file, _rows_at_once(model))]:
                    model._base_manager.bulk_create(
                        model(**{name: _stored(fields[name], value) for name, value in row.items()}) for row in rows
                    )
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _tables(executor: MigrationExecutor, migrations: list[Any]) -> list[Any]:
    every = executor.loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.managed and not model._meta.proxy]


def _member(model: Any) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


def _rows_at_once(model: Any) -> int:
    return 8 if any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields) else 1000


def _plain(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _stored(field: Any, value: Any) -> Any:
    if isinstance(field, models.JSONField):
        return models.Value(None, field) if value is None and not field.null else value
    return field.to_python(value)
