"""The model catalogue, and the handles through which everything else uses a model."""
