"""Lending people a tree under another plugin's rules, and reading its paths and labels."""

from treadle_curation.access import AccessPolicy, BorrowedTree, access_policies
from treadle_curation.labels.path_labels import label_of
from treadle_curation.models import Draw, Tree
from treadle_curation.trees.lifecycle import create_tree
from treadle_curation.trees.paths import path_to

__all__ = ["AccessPolicy", "BorrowedTree", "Draw", "Tree", "access_policies", "create_tree", "label_of", "path_to"]
