"""The ways to run a model's forward pass. `selection.py` chooses one when the model loads."""
