# The instruction sets that pqcycles builds for, named as `uname -m` names them.
# Code for one that is not the host's is checked under qemu-user, on the processor given here.
x86_64:
  loader: ld-linux-x86-64.so.2
  cpu: max
  vector_bits: 256
  features: [avx, avx2, bmi1, bmi2, popcnt, aes, pclmulqdq, adx, fma]
aarch64:
  loader: ld-linux-aarch64.so.1
  cpu: max,sve-default-vector-length=32,pauth-impdef=on
  vector_bits: 256
  features: [asimd, aes, pmull, sha2, sha3, sve, sve2]
riscv64:
  loader: ld-linux-riscv64-lp64d.so.1
  cpu: rv64,v=true,vext_spec=v1.0,vlen=256
  vector_bits: 256
  features: [v]
