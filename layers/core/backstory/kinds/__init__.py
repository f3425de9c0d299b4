"""What a kind of data tells the processor, erasure, export and restore about itself."""
