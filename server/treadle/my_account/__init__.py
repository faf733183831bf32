"""A person's own account page: API tokens, exporting their data and deleting the account."""
