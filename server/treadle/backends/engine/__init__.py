"""Drawing and scoring on local models. Nothing here imports Django."""
