"""The database's tables and migrations."""

from typing import Any

from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from treadle.operations.sequences import last_ids, skip_used_ids

Migrations = list[tuple[str, str]]


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def applied_migrations() -> Migrations:
    """Those that the installed code knows."""
    loader = MigrationExecutor(connection).loader
    return sorted(set(loader.applied_migrations) & set(loader.graph.nodes))


def tables_after(migrations: Migrations) -> list[Any]:
    """The models as these migrations left them."""
    state = MigrationExecutor(connection).loader.project_state(migrations)
    every = state.apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.managed and not model._meta.proxy]


def migrate_to(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection, _check_constraints)
    executor.migrate([key for key in migrations if not executor.loader.graph.node_map[key].children & set(migrations)])


def migrate_to_latest() -> None:
    if not pending_migrations():
        return
    before = applied_migrations()
    given_out = last_ids(tables_after(before)) if before else {}
    migrate_to(list(MigrationExecutor(connection).loader.graph.nodes))
    if before:
        skip_used_ids(tables_after(applied_migrations()), given_out)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def _check_constraints(action: str, *details: object) -> None:
    """A restore migrates inside one transaction, and PostgreSQL will not alter a table whose checks are still due."""
    if action == "apply_start" and connection.in_atomic_block:
        connection.check_constraints()
