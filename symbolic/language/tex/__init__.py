"""The stages of reading a manuscript: tokens, macros, displays, marks, rows, chains and defined symbols."""
