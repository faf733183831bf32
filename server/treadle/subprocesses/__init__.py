"""Child processes, which keep heavy work away from the web server's interpreter lock. No Django here."""
