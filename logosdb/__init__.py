"""A hypertext store on a graph database."""
