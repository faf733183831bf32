"""Reading a study's results, as a page or as files."""
