"""The trace store and the ledger, on SQLite."""
