#let run = json("run.json")
#let counts = run.counts

= Method

No build is timed until it has passed the gate, a test of correctness, with the same code and on the machine
that times it.
#if run.checks != "" [Every build here passed these checks: #run.checks.]
#let seeded = run.unseeded == "" and run.perhaps-unseeded == ""
#if seeded [Inputs come from a seeded generator (seed #run.seed).] else [
  The harness offers each build a seeded generator (seed #run.seed).
]
#if run.unseeded != "" [
  The outputs of #run.unseeded do not repeat for one seed, as when code draws randomness from the system.
  Their inputs therefore differ between builds and between runs, and their costs include drawing that randomness.
]
#if run.perhaps-unseeded != "" [
  The run does not record whether that is the only randomness of #run.perhaps-unseeded.
]
#if "threads" in run.topics [Apart from the experiments with many threads, each] else [Each] timing process is
confined to one CPU, together with any threads that a build starts.
#if run.threaded != "" [
  The code of #run.threaded can start threads, so its costs show no gain from more cores.
]

#if run.protocol.has_probes [
  We use the _paired_ protocol. One process loads every build of a scheme and times one operation in
  each of them in turn, in random order and #if seeded [on the same inputs] else [with the same seeds], which are new for each call. A sample is a batch of calls
  between two readings of the clock, minus the cost of reading it. Short probes before and after each
  sample tell whether the core was shared or changed its speed. While it is shared, sampling waits or
  moves to another core, and a disturbed sample is taken again.
  #if "cycles" in run.units [Without a cycle counter, the probes also convert the clock's ticks to cycles.]
  Only _quiet_ samples, whose probes show no disturbance, count. A call that is longer than the quiet
  periods is probed while it runs, and corrected for the fraction of it that was disturbed. A cost is _noisy_
  if it rests on few processes, or if they disagree. With no quiet sample it is only an upper bound.
  #if run.handshakes [
    Handshakes differ in two ways: each library draws its own randomness, and is timed in processes of its own.
  ]

  The jobs aim at intervals of ±#run.precision, and each has a budget of #run.budget s per scheme.
  #if run.layouts > 1 [
    Each build is timed in up to #run.layouts code layouts, and its median is the mean over layouts of each
    layout's median.
    #if run.block > 1 [
      In each block of #run.block layouts, every function takes each quarter of its cache line once. The 95%
      interval is Student's over the blocks, so it covers the placement of code.
    ] else [The 95% interval is Student's over the layouts.]
  ] else [
    The replicate is a fresh process, and a build's median is the median of the processes' medians. Its 95%
    interval comes from #run.draws bootstrap draws#run.cited.bootstrap of processes within each job, the same
    ones for all builds, and is widened where processes are few or jobs disagree.
  ]
  A _cost_ is the median, or the mean where it varies by design.
] else [
  We use the published protocol _#(run.protocol.name)_.
  #if "spins" in counts [
    A spin is #counts.repetitions timed calls, and each job asks for #counts.spins spins. The
    replicate is a spin's median, and a cost is the median of those.
  ] else if "means" in counts [
    Each job asks for #counts.warm_ups calls to warm up, and then #counts.means means of #counts.calls
    calls each. The replicate is one such mean, and a cost is the least of them. A minimum has no
    bootstrap interval, so a speedup takes the interval of the medians, widened to include it.
  ] else if "repeats" in counts [
    Each job asks for #counts.repeats calls, timed one by one. The replicate is a call, and a cost is
    the median of the calls.
  ]
  Each build runs in its own process, one after another. Clock readings are not corrected,
  and no sample is left out. A 95% interval comes from #run.draws bootstrap draws#run.cited.bootstrap, in which each
  build is resampled on its own.
]

#if run.compared [
  A speedup is the baseline's cost divided by the variant's. Two builds are _the same_ if its interval
  lies within #run.same-within of 1. The variant is _faster_ or _slower_ if the speedup lies beyond
  that, its interval excludes 1, and a two-sided test on the replicates is significant at #run.alpha after
  Holm's correction#run.cited.holm over the scheme's operations. Anything else is _unclear_.
  #if run.controlled [
    As a _control_, one build of each scheme is timed twice, as though it were two. Any
    difference between the two copies is measurement error.
  ]
]
