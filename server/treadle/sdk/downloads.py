"""Files for people to download."""

from treadle.shell.downloads import csv_download, download

__all__ = ["csv_download", "download"]
