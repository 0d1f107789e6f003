"""The bots that come with p2pcats."""
