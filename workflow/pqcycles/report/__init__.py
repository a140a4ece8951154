"""What every report is made of: the document, tables, figures and their writers."""
