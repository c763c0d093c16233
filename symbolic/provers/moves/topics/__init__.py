"""What the search knows about each subject. Every module here is loaded, and enters its functions in the table."""
