#!/usr/bin/env python
"""`python manage.py X` is the same as `treadle X`."""

from treadle.cli import main

if __name__ == "__main__":
    main()
