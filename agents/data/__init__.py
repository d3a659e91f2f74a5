"""Collected lists, and queries over them."""
