"""What lessons 11 to 23 add to the core: a plain module for each topic."""
