"""Label files, a module a format."""
