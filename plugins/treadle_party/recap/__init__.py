"""The page to share after a party, and its ledgers."""
