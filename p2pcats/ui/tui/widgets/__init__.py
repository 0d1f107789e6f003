"""What screens are built from: the canvas, styled text, keys and dialogs."""
