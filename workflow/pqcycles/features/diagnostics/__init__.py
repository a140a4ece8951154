"""What happened on each machine while it measured."""
