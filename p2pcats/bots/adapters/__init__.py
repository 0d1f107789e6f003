"""The games as other frameworks expect them. Each module needs an extra, so none is imported."""
