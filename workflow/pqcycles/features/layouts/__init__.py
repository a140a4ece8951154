"""How much of a cost, and of a speedup, the placement of code can explain."""
