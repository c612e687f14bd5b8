"""The `logical` kernel: the tree that a site's authors had in mind.

`signs` reads each page, `evidence` scores each link as a link from parent to child, and
`arborescence` finds the spanning tree with the highest score.
"""
