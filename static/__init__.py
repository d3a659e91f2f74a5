"""Styles, scripts, templates and fonts."""
