"""What visitors with no account see and do: demos as guests, published pages, and reports of them."""
