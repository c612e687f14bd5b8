"""The default learner: whole records from a few examples and the unlabelled pages of a site."""
