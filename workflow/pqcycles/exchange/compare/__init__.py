"""Sets runs, machines or compilers side by side."""
