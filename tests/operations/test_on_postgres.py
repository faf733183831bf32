import os
import subprocess
import sys
from pathlib import Path

from tests.support.services import Redis

ROOT = Path(__file__).parents[2]
DATABASE_TESTS = "database and not (browser or model or service)"


def test_the_database_race_and_socket_tests_pass_on_postgresql_and_redis_too(postgres, tmp_path):
    """SQLite runs one writer at a time, so only here can a missing lock show."""
    with Redis(tmp_path) as redis:
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        env |= {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "-m", DATABASE_TESTS]
        run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[:6000] + run.stdout[-4000:]
