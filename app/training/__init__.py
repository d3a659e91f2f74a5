"""Trains the adapters in agents/privacy/model, on the invented, model-labelled sentences and labels here."""
