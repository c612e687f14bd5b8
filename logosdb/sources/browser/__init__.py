"""Pages that JavaScript builds, rendered in a browser whose every request the source answers."""
