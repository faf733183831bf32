"""Work that outlasts a request. Jobs live in a table; Celery wakes the workers."""
