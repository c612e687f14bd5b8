"""Writing a static site from a stored one.

Mehler, Dehmer and Gleim, "Towards Logical Hypertext Structure", figure 2 and section 6.
"""
