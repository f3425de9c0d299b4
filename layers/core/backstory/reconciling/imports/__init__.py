"""Adding a file's conversation to what an actor holds. Unlike a history, it never undoes or moves a turn."""
