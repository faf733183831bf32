"""The estimates, the order of models and the automatic curator, with no Django."""
