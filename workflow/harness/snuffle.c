#include "snuffle.h"

#include <string.h>

enum { WORDS = 16, DOUBLE_ROUNDS = 10 };

static const uint32_t constants[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

static uint32_t rotated(uint32_t word, int bits) { return word << bits | word >> (32 - bits); }

static void read_words(uint32_t *words, const uint8_t *bytes, int count)
{
    memset(words, 0, (size_t)count * sizeof *words);
    for (int i = 0; i < 4 * count; i++)
        words[i / 4] |= (uint32_t)bytes[i] << 8 * (i % 4);
}

static void write_sum(uint8_t *out, const uint32_t *start, const uint32_t *end)
{
    for (int i = 0; i < SNUFFLE_BLOCK; i++)
        out[i] = (uint8_t)((start[i / 4] + end[i / 4]) >> 8 * (i % 4));
}

static void salsa_quarter(uint32_t *x, int a, int b, int c, int d)
{
    x[b] ^= rotated(x[a] + x[d], 7);
    x[c] ^= rotated(x[b] + x[a], 9);
    x[d] ^= rotated(x[c] + x[b], 13);
    x[a] ^= rotated(x[d] + x[c], 18);
}

void salsa20_block(uint8_t *out, const uint8_t *key, const uint8_t *input)
{
    uint32_t start[WORDS], x[WORDS];
    for (int i = 0; i < 4; i++)
        start[5 * i] = constants[i];
    read_words(start + 1, key, 4);
    read_words(start + 6, input, 4);
    read_words(start + 11, key + 16, 4);
    memcpy(x, start, sizeof x);
    for (int round = 0; round < DOUBLE_ROUNDS; round++) {
        for (int a = 0; a < WORDS; a += 5)
            salsa_quarter(x, a, (a + 4) % WORDS, (a + 8) % WORDS, (a + 12) % WORDS);
        for (int i = 0; i < 4; i++)
            salsa_quarter(x + 4 * i, i, (i + 1) % 4, (i + 2) % 4, (i + 3) % 4);
    }
    write_sum(out, start, x);
}

static void chacha_quarter(uint32_t *x, int a, int b, int c, int d)
{
    static const int bits[2][2] = {{16, 12}, {8, 7}};
    for (int half = 0; half < 2; half++) {
        x[a] += x[b];
        x[d] = rotated(x[d] ^ x[a], bits[half][0]);
        x[c] += x[d];
        x[b] = rotated(x[b] ^ x[c], bits[half][1]);
    }
}

void chacha20_block(uint8_t *out, const uint8_t *key, uint32_t number)
{
    uint32_t start[WORDS] = {[12] = number}, x[WORDS];
    memcpy(start, constants, sizeof constants);
    read_words(start + 4, key, 8);
    memcpy(x, start, sizeof x);
    for (int round = 0; round < 2 * DOUBLE_ROUNDS; round++) {
        const int slant = round % 2; /* columns, and then diagonals */
        for (int i = 0; i < 4; i++)
            chacha_quarter(x, i, 4 + (i + slant) % 4, 8 + (i + 2 * slant) % 4, 12 + (i + 3 * slant) % 4);
    }
    write_sum(out, start, x);
}
