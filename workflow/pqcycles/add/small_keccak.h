/* Written by `pqcycles add` in place of SUPERCOP's libkeccak: SHA-3, SHAKE and cSHAKE in plain
 * C, for whole bytes on a little-endian processor. */
#pragma once
#include <stdint.h>
#include <string.h>

typedef struct { uint64_t lane[25]; size_t rate, at; uint8_t suffix; } pqc_sponge;
typedef pqc_sponge Keccak_HashInstance, cSHAKE_Instance;

#define PQC_UNROLLED _Pragma("GCC unroll 25")
static inline uint64_t pqc_rotate(uint64_t x, int n) { return x << n | x >> (-n & 63); }

__attribute__((noinline, unused)) static void pqc_permute(uint64_t *state) {
  static const uint8_t turn[25] = { 0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39,
                                    41, 45, 15, 21, 8, 18, 2, 61, 56, 14 };
  static const uint64_t iota[24] = {
    1, 0x8082, 1ull << 63 | 0x808a, 1ull << 63 | 0x80008000, 0x808b, 0x80000001,
    1ull << 63 | 0x80008081, 1ull << 63 | 0x8009, 0x8a, 0x88, 0x80008009, 0x8000000a, 0x8000808b,
    1ull << 63 | 0x8b, 1ull << 63 | 0x8089, 1ull << 63 | 0x8003, 1ull << 63 | 0x8002,
    1ull << 63 | 0x80, 0x800a, 1ull << 63 | 0x8000000a, 1ull << 63 | 0x80008081,
    1ull << 63 | 0x8080, 0x80000001, 1ull << 63 | 0x80008008 };
  uint64_t a[25], b[25], c[5];
  memcpy(a, state, sizeof a);
  for (int round = 0; round < 24; round++) {
    PQC_UNROLLED for (int x = 0; x < 5; x++)
      c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    PQC_UNROLLED for (int i = 0; i < 25; i++) {
      int x = i % 5, y = i / 5;
      uint64_t mixed = a[i] ^ c[(x + 4) % 5] ^ pqc_rotate(c[(x + 1) % 5], 1);
      b[y + (2 * x + 3 * y) % 5 * 5] = pqc_rotate(mixed, turn[i]);
    }
    PQC_UNROLLED for (int i = 0; i < 25; i++)
      a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
    a[0] ^= iota[round];
  }
  memcpy(state, a, sizeof a);
}

static inline int pqc_start(pqc_sponge *s, size_t rate, uint8_t suffix) {
  *s = (pqc_sponge){ .rate = rate, .suffix = suffix };
  return 0;
}

static inline int pqc_absorb(pqc_sponge *s, const void *data, size_t bits) {
  const uint8_t *in = data;
  for (size_t left = bits / 8, n; left; left -= n, in += n) {
    uint8_t *to = (uint8_t *)s->lane + s->at;
    n = left < s->rate - s->at ? left : s->rate - s->at;
    for (size_t i = 0; i < n; i++) to[i] ^= in[i];
    if ((s->at += n) == s->rate) pqc_permute(s->lane), s->at = 0;
  }
  return bits % 8 != 0;
}

/* The first call pads the input. */
static inline int pqc_squeeze(pqc_sponge *s, void *data, size_t bits) {
  uint8_t *out = data, *bytes = (uint8_t *)s->lane;
  if (s->suffix) bytes[s->at] ^= s->suffix, bytes[s->rate - 1] ^= 128, s->at = s->rate;
  s->suffix = 0;
  for (size_t left = bits / 8, n; left; left -= n, out += n, s->at += n) {
    if (s->at == s->rate) pqc_permute(s->lane), s->at = 0;
    n = left < s->rate - s->at ? left : s->rate - s->at;
    memcpy(out, bytes + s->at, n);
  }
  return bits % 8 != 0;
}

static inline void pqc_absorb_number(pqc_sponge *s, uint64_t x) {
  uint8_t text[9] = { 1 };
  while (text[0] < 8 && x >> 8 * text[0]) text[0]++;
  for (int i = 0; i < text[0]; i++) text[text[0] - i] = (uint8_t)(x >> 8 * i);
  pqc_absorb(s, text, 8 * (text[0] + 1u));
}

/* A fixed output length is not supported, and fails. */
static inline int pqc_customise(size_t rate, pqc_sponge *s, size_t fixed, const void *name,
                                size_t name_bits, const void *custom, size_t custom_bits) {
  int failed = pqc_start(s, rate, name_bits || custom_bits ? 4 : 31) || fixed;
  if (s->suffix == 31) return failed;
  pqc_absorb_number(s, rate);
  pqc_absorb_number(s, name_bits);
  failed |= pqc_absorb(s, name, name_bits);
  pqc_absorb_number(s, custom_bits);
  failed |= pqc_absorb(s, custom, custom_bits);
  if (s->at) pqc_permute(s->lane), s->at = 0;
  return failed;
}

static inline int pqc_cshake(size_t rate, const void *in, size_t in_bits, void *out, size_t bits,
                             const void *name, size_t name_bits, const void *custom, size_t n) {
  pqc_sponge s;
  return pqc_customise(rate, &s, 0, name, name_bits, custom, n) || pqc_absorb(&s, in, in_bits) ||
         pqc_squeeze(&s, out, bits);
}

static inline int pqc_hash(size_t rate, uint8_t suffix, void *out, size_t bytes, const void *in,
                           size_t n) {
  pqc_sponge s;
  return pqc_start(&s, rate, suffix) || pqc_absorb(&s, in, 8 * n) || pqc_squeeze(&s, out, 8 * bytes);
}

#define Keccak_HashInitialize_SHAKE128(s) pqc_start(s, 168, 31)
#define Keccak_HashInitialize_SHAKE256(s) pqc_start(s, 136, 31)
#define Keccak_HashUpdate pqc_absorb
#define Keccak_HashFinal(s, out) pqc_squeeze(s, out, 0)
#define Keccak_HashSqueeze pqc_squeeze
#define SHAKE128(...) pqc_hash(168, 31, __VA_ARGS__)
#define cSHAKE128(...) pqc_cshake(168, __VA_ARGS__)
#define cSHAKE128_Initialize(...) pqc_customise(168, __VA_ARGS__)
#define cSHAKE128_Update pqc_absorb
#define cSHAKE128_Final Keccak_HashFinal
#define cSHAKE128_Squeeze pqc_squeeze
#define SHAKE256(...) pqc_hash(136, 31, __VA_ARGS__)
#define cSHAKE256(...) pqc_cshake(136, __VA_ARGS__)
#define cSHAKE256_Initialize(...) pqc_customise(136, __VA_ARGS__)
#define cSHAKE256_Update pqc_absorb
#define cSHAKE256_Final Keccak_HashFinal
#define cSHAKE256_Squeeze pqc_squeeze
#define SHA3_256(out, in, n) pqc_hash(136, 6, out, 32, in, n)
#define SHA3_384(out, in, n) pqc_hash(104, 6, out, 48, in, n)
#define SHA3_512(out, in, n) pqc_hash(72, 6, out, 64, in, n)
