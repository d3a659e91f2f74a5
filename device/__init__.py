"""Phones: the driver, the parsed screen, the live stream and the demo phone."""
