"""Files for people to download."""

from treadle.shell.downloads import TableFormat, csv_download, download, sheets_download, table_download

__all__ = ["TableFormat", "csv_download", "download", "sheets_download", "table_download"]
