"""One file for each screen, and the parts of the table's."""
