"""Recording what happens to memory, and putting it in order."""
