"""The logosdb command line: parse, call the library, print."""
