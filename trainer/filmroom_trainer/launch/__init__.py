"""What runs before the trainer's packages are there, and so uses only the standard library."""
