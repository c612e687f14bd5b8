"""A site's new copy is written unseen, takes the old one's place, and that is deleted."""
