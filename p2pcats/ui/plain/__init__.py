"""The plain mode: lines of text, for screen readers, pipes and unattended bots."""
