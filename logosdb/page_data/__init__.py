"""The data that pages mark up themselves, which needs no examples: tables and metadata."""
