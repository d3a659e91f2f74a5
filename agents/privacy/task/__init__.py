"""Finding the personal values in a task."""
