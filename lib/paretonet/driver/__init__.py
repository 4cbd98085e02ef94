"""The one loop that asks a method, evaluates, counts and tells, and the result that it returns."""
