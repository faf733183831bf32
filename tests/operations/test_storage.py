import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage as storage

pytestmark = pytest.mark.database


@pytest.mark.parametrize("content", [b"", b"\x00\xff", bytes(range(256)) * 40_000], ids=len)
def test_files_come_back_whole(install, content):
    name = storage.save("uploads/deep/a.bin", ContentFile(content))
    other = storage.save(name, ContentFile("text"))
    assert (storage.open(name).read(), storage.size(name)) == (content, len(content))
    assert storage.listdir("uploads") == (["deep"], [])
    storage.delete(name)
    assert storage.open(other).read() == b"text"
    with pytest.raises(FileNotFoundError):
        storage.open(name)
