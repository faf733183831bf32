"""Drawing drafts, and having the server pick among them."""
