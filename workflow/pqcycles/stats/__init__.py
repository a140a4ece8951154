"""From raw samples to estimates, intervals and tests.

After `import scipy`, each of its parts loads when it is first used. Loading `scipy.stats` takes
as long as all the rest of a command's start.
"""
