"""What users add to our nodes and relationships outlasts them.

Before ours are deleted, `detach` moves each addition to a `Detached` node, with the fingerprints of
its place. When new ones are there, `attach` moves it to the counterpart of that place, if any.
"""
