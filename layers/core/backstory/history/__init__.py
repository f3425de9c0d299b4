"""Events, sessions and messages: the truth that everything else is made from."""
