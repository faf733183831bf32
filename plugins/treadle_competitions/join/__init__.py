"""Joining a competition as a player, judge or spectator."""
