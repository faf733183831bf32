"""Serving the static files of every app straight from its package, so that `collectstatic` is not needed."""

from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from servestatic import ServeStaticASGI


def with_static_files(application: Any) -> Any:
    # Chunks and fonts have a hash in their names, so browsers may keep them. They check other files each time, so that
    # an upgrade shows at once.
    server = ServeStaticASGI(application, max_age=0, allow_all_origins=False, immutable_file_test=r"/built/hashed/")
    for app in apps.get_app_configs():
        if (folder := Path(app.path) / "static").is_dir():
            server.add_files(folder, prefix=settings.STATIC_URL)
    return server
