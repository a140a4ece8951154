/* Presents a scheme with the NIST API as a `pqc_scheme`. binding.h, written for
 * each build from its manifest, supplies the names. */
#include "inner.h"

void pqc_use_random(pqc_fill fill);

#ifdef PQC_INIT

/* A header may declare it with any result, define it inline, or not have it at all. Only an
 * implicit declaration suits all three, and Clang has none in C23. */
#if defined(__clang__) && __STDC_VERSION__ > 201710L
#define PQC_QUOTE_(name) #name
#define PQC_QUOTE(name) PQC_QUOTE_(name)
void pqc_init(void) __asm__(PQC_QUOTE(PQC_INIT));
#else
#define pqc_init PQC_INIT
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wimplicit-function-declaration"
#pragma GCC diagnostic ignored "-Wnested-externs"
#pragma GCC diagnostic ignored "-Wunused-result"
/* Whatever loads a build connects its randomness first. build/reasons.py knows this name. */
static void pqc_use_random_and_init(pqc_fill fill)
{
    static int has_run;
    pqc_use_random(fill);
    if (!has_run)
        pqc_init();
    has_run = 1;
}
#pragma GCC diagnostic pop

#define PQC_USE_RANDOM pqc_use_random_and_init
#else
#define PQC_USE_RANDOM pqc_use_random
#endif

#ifndef PQC_IS_FUNCTION

static int pqc_keygen(struct pqc_exchange *x)
{
    return PQC_KEYGEN(x->public_key, x->secret_key);
}

#ifdef PQC_IS_KEM

#define PQC_CALL_SEAL(function, key) (x->sealed_bytes = PQC_SEALED_BYTES, function(x->sealed, x->message, key))
#define PQC_CALL_OPEN(function, key) (x->opened_bytes = PQC_SECRET_BYTES, function(x->opened, x->sealed, key))

#else

/* Lengths are size_t in some sources and unsigned long long in others. */
_Static_assert(sizeof(size_t) == sizeof(unsigned long long), "a 64-bit target is required");

#define PQC_CALL_SEAL(function, key) function(x->sealed, (void *)&x->sealed_bytes, x->message, x->message_bytes, key)
#define PQC_CALL_OPEN(function, key) function(x->opened, (void *)&x->opened_bytes, x->sealed, x->sealed_bytes, key)

#endif

#ifdef PQC_IS_SIGNATURE
#define PQC_SEALING_KEY secret_key
#define PQC_OPENING_KEY public_key
#else
#define PQC_SEALING_KEY public_key
#define PQC_OPENING_KEY secret_key
#endif

static int pqc_seal(struct pqc_exchange *x) { return PQC_CALL_SEAL(PQC_SEAL, x->PQC_SEALING_KEY); }

static int pqc_open(struct pqc_exchange *x) { return PQC_CALL_OPEN(PQC_OPEN, x->PQC_OPENING_KEY); }

#endif

#ifdef PQC_HAS_LOADED_KEYS

static int pqc_seal_loaded(struct pqc_exchange *x, void *key) { return PQC_CALL_SEAL(PQC_SEAL_LOADED, key); }

static int pqc_open_loaded(struct pqc_exchange *x, void *key) { return PQC_CALL_OPEN(PQC_OPEN_LOADED, key); }

static const struct pqc_loaded pqc_loaded = {
    {PQC_NAME(crypto_loaded_public_key_bytes), PQC_NAME(crypto_load_public_key), PQC_NAME(crypto_release_public_key)},
    {PQC_NAME(crypto_loaded_secret_key_bytes), PQC_NAME(crypto_load_secret_key), PQC_NAME(crypto_release_secret_key)},
    pqc_seal_loaded,
    pqc_open_loaded,
};

#endif

__attribute__((visibility("default"))) const struct pqc_scheme pqc_scheme = {
    .kind = PQC_KIND,
#ifndef PQC_IS_FUNCTION
    .public_key_bytes = PQC_PUBLIC_KEY_BYTES,
    .secret_key_bytes = PQC_SECRET_KEY_BYTES,
    .sealed_bytes = PQC_SEALED_BYTES,
#ifdef PQC_IS_KEM
    .secret_bytes = PQC_SECRET_BYTES,
#endif
#endif
    .use_random = PQC_USE_RANDOM,
#ifndef PQC_IS_FUNCTION
    .keygen = pqc_keygen,
    .seal = pqc_seal,
    .open = pqc_open,
#endif
#ifdef PQC_HAS_INNER
    .inner = pqc_inner_operations,
    .check_inner = pqc_check_inner,
#endif
#ifdef PQC_HAS_LOADED_KEYS
    .loaded = &pqc_loaded,
#endif
#ifdef PQC_VERSION
    .version = PQC_VERSION,
#endif
#ifdef PQC_CODE_PATH
    .code_path = PQC_CODE_PATH,
#endif
#ifdef PQC_TAKES_TURNS
    .turns = &pqc_turns,
#endif
};
