"""Uploads and artefacts, kept in the database. Machines then need no shared disk, and one backup holds everything."""

import tempfile
from typing import Any

from django.core.files import File
from django.core.files.storage import Storage
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from treadle.operations.models import FilePart

PART_BYTES = 4 * 2**20


class DatabaseStorage(Storage):
    def _save(self, name: str, content: "File[Any]") -> str:
        with transaction.atomic():
            FilePart.objects.create(name=name, index=0, content=b"")  # So that an empty file exists too.
            for index, part in enumerate(content.chunks(PART_BYTES), 1):
                FilePart.objects.create(
                    name=name, index=index, content=part.encode() if isinstance(part, str) else part
                )
        return name

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        if not self.exists(name):
            raise FileNotFoundError(name)
        copy = tempfile.SpooledTemporaryFile(4 * PART_BYTES)  # noqa: SIM115 - the caller closes it
        copy.writelines(
            FilePart.objects.filter(name=name).order_by("index").values_list("content", flat=True).iterator(1)
        )
        copy.seek(0)
        return File(copy, name)

    def exists(self, name: str) -> bool:
        return FilePart.objects.filter(name=name).exists()

    def delete(self, name: str) -> None:
        FilePart.objects.filter(name=name).delete()

    def size(self, name: str) -> int:
        return int(FilePart.objects.filter(name=name).aggregate(size=Sum(Length("content"), default=0))["size"])

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        folder = f"{path.rstrip('/')}/" if path else ""
        names = FilePart.objects.filter(name__startswith=folder, index=0).values_list("name", flat=True)
        below = [name.removeprefix(folder).partition("/") for name in names]
        return sorted({first for first, slash, _ in below if slash}), sorted(
            first for first, slash, _ in below if not slash
        )
