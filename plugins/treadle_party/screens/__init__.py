"""What the stage and the phones show, and pushing it to them."""
