"""Getting an account: by an invitation, by open sign-up or by a plugin's link, and from being a guest."""
