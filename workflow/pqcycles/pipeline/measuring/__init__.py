"""What one measuring job does."""
