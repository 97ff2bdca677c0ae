"""The ideas of `topics/` for any table: every kind of feature, weights and limits at once."""
