"""Hosting: opening a room, its settings, and the buttons on the stage."""
