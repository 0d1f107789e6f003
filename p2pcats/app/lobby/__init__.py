"""Finding tables, and waiting rooms."""
