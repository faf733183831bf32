"""The sealed rules, their ledger and the arithmetic of judging. No Django here."""
