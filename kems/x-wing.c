/* X-Wing, from PQClean's ML-KEM-768 and the code in openssl/ that the scheme X25519 times.
 * The manifest defines ML_KEM(name), which adds the implementation's prefix. */
#include "x-wing.h"

#include <string.h>

#include "fips202.h"
#include "kem.h"
#include "keys.h"
#include "randombytes.h"

enum { PART = 32 }; /* the size of every seed, scalar, point and shared secret */

/* X25519's secret key, as crypto_kem_dec in agree.c reads it. */
struct curve_key {
    uint8_t scalar[PART], point[PART];
};

/* What the seed expands to. The side that generated the key can keep this. */
struct expanded_key {
    uint8_t lattice[KYBER_SECRETKEYBYTES];
    struct curve_key curve;
};

/* What the combiner hashes, in order. */
struct transcript {
    uint8_t lattice_secret[PART], curve_secret[PART], ephemeral_point[PART], recipient_point[PART], label[6];
};

static int make_curve_key(struct curve_key *key, const uint8_t *scalar)
{
    EVP_PKEY *pair = EVP_PKEY_new_raw_private_key_ex(NULL, ALGORITHM, NULL, scalar, PART);
    memcpy(key->scalar, scalar, PART);
    int written = write_key(key->point, pair, EVP_PKEY_PUBLIC_KEY);
    EVP_PKEY_free(pair);
    return !written;
}

static int expand(uint8_t *lattice_pk, uint8_t *lattice_sk, struct curve_key *curve, const uint8_t *seed)
{
    uint8_t coins[3 * PART];
    shake256(coins, sizeof coins, seed, XWING_CRYPTO_SECRETKEYBYTES);
    return ML_KEM(crypto_kem_keypair_derand)(lattice_pk, lattice_sk, coins) || make_curve_key(curve, coins + 2 * PART);
}

static void combine(uint8_t *ss, struct transcript *parts, const uint8_t *ephemeral, const uint8_t *recipient)
{
    memcpy(parts->ephemeral_point, ephemeral, PART);
    memcpy(parts->recipient_point, recipient, PART);
    memcpy(parts->label, "\\.//^\\", sizeof parts->label);
    sha3_256(ss, (const uint8_t *)parts, sizeof *parts);
}

int XWING_crypto_kem_keypair(uint8_t *pk, uint8_t *sk)
{
    uint8_t lattice_sk[KYBER_SECRETKEYBYTES];
    struct curve_key own;
    randombytes(sk, XWING_CRYPTO_SECRETKEYBYTES);
    if (expand(pk, lattice_sk, &own, sk))
        return 1;
    memcpy(pk + KYBER_PUBLICKEYBYTES, own.point, PART);
    return 0;
}

int XWING_crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk)
{
    const uint8_t *recipient = pk + KYBER_PUBLICKEYBYTES;
    uint8_t coins[2 * PART];
    struct curve_key ephemeral;
    struct transcript parts;
    randombytes(coins, sizeof coins);
    if (ML_KEM(crypto_kem_enc_derand)(ct, parts.lattice_secret, pk, coins) || make_curve_key(&ephemeral, coins + PART) ||
        crypto_kem_dec(parts.curve_secret, recipient, (const uint8_t *)&ephemeral))
        return 1;
    memcpy(ct + KYBER_CIPHERTEXTBYTES, ephemeral.point, PART);
    combine(ss, &parts, ephemeral.point, recipient);
    return 0;
}

size_t XWING_crypto_loaded_secret_key_bytes(void) { return sizeof(struct expanded_key); }

int XWING_crypto_load_secret_key(void *key, const uint8_t *sk)
{
    struct expanded_key *own = key;
    uint8_t lattice_pk[KYBER_PUBLICKEYBYTES];
    return expand(lattice_pk, own->lattice, &own->curve, sk);
}

int XWING_crypto_kem_dec_loaded(uint8_t *ss, const uint8_t *ct, void *key)
{
    const struct expanded_key *own = key;
    const uint8_t *ephemeral = ct + KYBER_CIPHERTEXTBYTES;
    struct transcript parts;
    if (ML_KEM(crypto_kem_dec)(parts.lattice_secret, ct, own->lattice) ||
        crypto_kem_dec(parts.curve_secret, ephemeral, (const uint8_t *)&own->curve))
        return 1;
    combine(ss, &parts, ephemeral, own->curve.point);
    return 0;
}

int XWING_crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    struct expanded_key own;
    return XWING_crypto_load_secret_key(&own, sk) || XWING_crypto_kem_dec_loaded(ss, ct, &own);
}

/* A public key has nothing to expand, so loading copies it. */
size_t XWING_crypto_loaded_public_key_bytes(void) { return XWING_CRYPTO_PUBLICKEYBYTES; }

int XWING_crypto_load_public_key(void *key, const uint8_t *pk)
{
    memcpy(key, pk, XWING_CRYPTO_PUBLICKEYBYTES);
    return 0;
}

int XWING_crypto_kem_enc_loaded(uint8_t *ct, uint8_t *ss, void *key) { return XWING_crypto_kem_enc(ct, ss, key); }

void XWING_crypto_release_public_key(void *key) { (void)key; }
void XWING_crypto_release_secret_key(void *key) { (void)key; }
