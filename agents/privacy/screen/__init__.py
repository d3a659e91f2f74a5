"""Describing a screen, and masking its picture, without the owner's content."""
