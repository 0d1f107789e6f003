"""A game in progress at this laptop."""
