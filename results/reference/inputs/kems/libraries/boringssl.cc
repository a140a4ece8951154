/* ML-KEM from BoringSSL, which has no ML-KEM-512. Its public generate_key and encap draw coins and
 * then call the internal functions that are used here. */
#include "ml-kem.h"

#define PUBLIC(name) PASTE(MLKEM, SET, _##name)
#define INTERNAL(name) bssl::PASTE(BCM_mlkem, SET, _##name)
#include "boringssl.h"

int LIBRARY(keygen)(uint8_t *public_key, uint8_t *secret_key, const uint8_t *seed)
{
    SecretKey key;
    INTERNAL(generate_key_external_seed)(public_key, &key, seed);
    return write_secret_key(secret_key, &key);
}

int LIBRARY(encaps_loaded)(uint8_t *ciphertext, uint8_t *secret, void *key, const uint8_t *coins)
{
    INTERNAL(encap_external_entropy)(ciphertext, secret, static_cast<PublicKey *>(key), coins);
    return 0;
}

int LIBRARY(decaps_loaded)(uint8_t *secret, const uint8_t *ciphertext, void *key)
{
    return !PUBLIC(decap)(secret, ciphertext, CRYPTO_CIPHERTEXTBYTES, static_cast<SecretKey *>(key));
}
