"""The grower for any table, a node at a time, and C4.5's program."""
