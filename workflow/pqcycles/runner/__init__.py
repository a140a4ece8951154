"""Drives the C harness on this machine: the gate and the protocols."""
