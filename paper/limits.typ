#let run = json("run.json")

= Limits

- Calls run back to back on one core, with warm caches and trained branch predictors. A single call
  in a busy application will usually cost more.
- The numbers hold for these sources, flags, compilers and processors.
  #if run.compared [
    A speedup includes every difference between two builds, such as the instructions that the
    compiler was allowed to use and the symmetric primitives that each calls.
  ]
#if not run.protocol.covers_noise [
  - This protocol treats successive samples as independent and times builds at different moments. Its
    intervals ignore drift and the differences between processes, so they can be far too narrow.
]
#if "cycles" in run.units [
  - Core cycles do not show a clock that slows down under vector code. The column `median_ns` of
    `tables/summary.csv` has wall time.
]
#if run.units.any(unit => unit != "cycles") [
  - Ticks and nanoseconds are not core cycles: they change with the core's frequency.
]
#if run.virtual [
  - A virtual machine shares its processor with others that it cannot see.
]
#if "leaks" in run.topics [
  - Finding no timing leak does not prove that there is none, and no other security property was tested.
] else [
  - Nothing here tests for timing leaks or any other security property.
]
