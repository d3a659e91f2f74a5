"""The planning, execution and observation agents, and the loop that joins them."""
