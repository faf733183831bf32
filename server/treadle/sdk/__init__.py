"""All that a plugin may import from the host. docs/plugins.md is the guide.

`plugin`, `errors`, `text`, `language`, `encoders` and `compute` work without Django, so pure modules can use them.
"""
