"""What the full screen still runs on, until it has moved to the client."""
