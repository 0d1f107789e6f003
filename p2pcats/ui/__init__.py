"""The full-screen table and the plain mode."""
