"""One folder for each kind of result. registry.py lists them, and says what each may offer."""
