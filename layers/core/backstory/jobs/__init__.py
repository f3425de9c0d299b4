"""Background work: leases, fair turns and circuit breakers."""
