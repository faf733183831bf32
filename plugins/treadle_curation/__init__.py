"""The loom: write with a model, branch by branch, and count the curation in bits."""
