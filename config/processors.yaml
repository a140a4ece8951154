# The latency of a 64-bit multiplication, in cycles, by what /proc/cpuinfo says.
# An entry is used only where a measurement against a one-cycle chain agrees with it,
# so the efficiency cores of a hybrid processor, for example, are timed in ticks.
processors:
  - {match: {vendor_id: GenuineIntel, cpu family: 6}, latency: 3}
  - {match: {vendor_id: AuthenticAMD, cpu family: 23}, latency: 3}  # Zen to Zen 2
  - {match: {vendor_id: AuthenticAMD, cpu family: 25}, latency: 3}  # Zen 3 and 4
  - {match: {vendor_id: AuthenticAMD, cpu family: 26}, latency: 3}  # Zen 5
  - {match: {CPU implementer: "0x41", CPU part: "0xd40"}, latency: 2}  # Neoverse V1
  - {match: {CPU implementer: "0x41", CPU part: "0xd49"}, latency: 2}  # Neoverse N2
  - {match: {CPU implementer: "0x41", CPU part: "0xd4f"}, latency: 2}  # Neoverse V2
