"""Turns a study into the builds and jobs that it needs."""
