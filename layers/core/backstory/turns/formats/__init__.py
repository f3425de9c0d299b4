"""One module for each vendor, which reads its shapes into the inner form and writes prompts from that."""
