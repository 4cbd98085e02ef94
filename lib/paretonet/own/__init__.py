"""A user's own simulator: declaration, log, earlier runs and workers. The replication needs none of it."""
