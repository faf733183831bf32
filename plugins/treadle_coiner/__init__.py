"""The word coiner: new words for meanings that have none."""
