"""A reader for each tool. docs/reference/import-formats.md says what each one's numbers mean."""
