"""What a deletion selects, and what keeps that from coming back."""
