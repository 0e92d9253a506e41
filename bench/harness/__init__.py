"""What the benchmark's scripts share. It needs only the standard library."""
