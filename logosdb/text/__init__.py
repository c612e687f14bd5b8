"""A site as Markdown or bare text: pages, chunks for retrieval, and llms.txt."""
