"""What an exhibit shows while nobody plays."""
