# Which inner operations the figures single out. A run uses those that it timed.

# The operations whose distributions are drawn. A run with none of them gets those with the
# largest, middle and smallest speedup. Operations whose cost varies are added.
distributions: [invntt, gen_a, expand_a, noise_eta1]

# The operations that work on a single polynomial, whatever the parameter set.
per_polynomial: [ntt, invntt, basemul, pointwise, frommsg]
