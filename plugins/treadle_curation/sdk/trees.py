"""Lending people a tree under another plugin's rules, and reading its paths and labels."""

from treadle_curation.keepers import AccessPolicy, BorrowedTree, access_policies
from treadle_curation.labels import label_of
from treadle_curation.models import Draw, Tree
from treadle_curation.paths import path_to
from treadle_curation.writing import create_tree

__all__ = ["AccessPolicy", "BorrowedTree", "Draw", "Tree", "access_policies", "create_tree", "label_of", "path_to"]
