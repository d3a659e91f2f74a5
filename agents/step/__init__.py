"""One step: locate, approve, act, verify and recover."""
