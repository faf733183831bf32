"""The experiment and its statistics, with no Django."""
