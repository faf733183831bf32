"""Games in which people judge or imitate."""
