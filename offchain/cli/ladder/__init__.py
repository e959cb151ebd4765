"""`ladder play`: a `Table` deals and settles, and a person or the solver plays at it."""
