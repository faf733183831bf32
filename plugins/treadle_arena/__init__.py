"""The Turing arena: order models and people by who can pass as whom."""
