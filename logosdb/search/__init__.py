"""Search guided by structure: the template, the sections, the links' texts and the tree."""
