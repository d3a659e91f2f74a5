"""EcoAgent's closed loop: planning, memory, routines and the outcome."""
