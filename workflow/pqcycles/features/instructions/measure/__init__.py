"""The pass that counts executed instructions, under QEMU."""
