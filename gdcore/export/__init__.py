"""Files to take away. Each reads the engine's own record, and in each a user's text stays text."""
