"""From settings to working parts, and the checks that they work."""
