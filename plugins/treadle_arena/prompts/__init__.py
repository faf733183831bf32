"""Editing the prompts that agents are given."""
