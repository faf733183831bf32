"""A tiny plugin that uses every extension point. The tests find it by its entry point, like any other."""
