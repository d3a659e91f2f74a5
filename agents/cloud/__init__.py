"""The way to the planner's model: a client, and the gate that every request passes."""
