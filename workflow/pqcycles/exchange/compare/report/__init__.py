"""A comparison as tables, a figure and Markdown."""
