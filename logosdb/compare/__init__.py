"""How alike sites are in structure and function, by aligning sequences of their nodes."""
