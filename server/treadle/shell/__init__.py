"""What all pages and API calls share: base templates, error pages, middleware and the request handler."""
