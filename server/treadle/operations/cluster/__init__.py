"""The cluster mode: web and worker processes that share PostgreSQL and Redis, and call workers' models over HTTP."""
