"""Joining a room with a code and a nickname, and keeping a seat as an account."""
