"""Plain tables, as people type them or save them from a spreadsheet."""
