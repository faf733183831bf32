"""A PostgreSQL server for the tests that need one."""

import pytest

from tests.support import services


@pytest.fixture(scope="session")
def postgres():
    if missing := services.missing():
        pytest.skip(
            f"The cluster's tests need PostgreSQL, Redis, nginx and OpenSSL, and found no {', '.join(missing)}."
        )
    with services.Postgres() as server:
        server.execute("ALTER SYSTEM SET fsync = off")
        server.execute("SELECT pg_reload_conf()")
        yield server
