"""Who may come in: accounts, sessions, tokens, and a user's data as a whole."""
