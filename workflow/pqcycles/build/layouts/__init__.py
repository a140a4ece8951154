"""Links one build in several ways, so that the placement of its code can be averaged out.

The idea is that of Curtsinger and Berger's Stabilizer, applied when linking and not at run time.
"""
