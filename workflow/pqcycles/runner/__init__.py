"""The driver that runs inside a measuring job."""
