"""A run in this process: its thread, its journal and its phone."""
