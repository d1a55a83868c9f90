"""What screens and the API share: permissions, middleware, error pages, display and downloads."""
