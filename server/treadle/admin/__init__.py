"""The admin's pages and API: dashboards, people, jobs, plugins and the audit log."""
