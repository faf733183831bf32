"""How curation is counted. Plain functions with no Django and no torch, usable from a notebook."""
