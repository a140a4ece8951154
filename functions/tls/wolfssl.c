/* wolfSSL, through its native interface. That has no calls for signature schemes, and its layer for
 * OpenSSL's users has none for ML-DSA, so those alone go through the fields of internal.h. */
#include "ml-kem.h"

#include "wolfssl.h"

#include <string.h>
#include <wolfssl/internal.h>
#include <wolfssl/ssl.h>
#include <wolfssl/wolfcrypt/wc_mldsa.h>

#include "endpoint.h"

struct client {
    WOLFSSL_CTX *context;
    WOLFSSL_SESSION *ticket;
    unsigned tickets; /* on the present connection */
};

static struct client client;
static const char *error = "";

const char *tls_error(void) { return error; }

static bool holds(bool condition, const char *otherwise)
{
    if (!condition)
        error = otherwise;
    return condition;
}

static bool succeeds(int result)
{
    return result == WOLFSSL_SUCCESS || holds(false, wolfSSL_ERR_reason_error_string((unsigned long)result));
}

/* For the functions that return 0 on success. */
static bool is_zero(int result) { return !result || succeeds(result); }

static int write_wire(WOLFSSL *connection, char *data, int size, void *wire)
{
    (void)connection;
    const size_t copied = tls_wire_write(wire, data, (size_t)size);
    return copied ? (int)copied : WOLFSSL_CBIO_ERR_GENERAL;
}

static int read_wire(WOLFSSL *connection, char *data, int size, void *wire)
{
    (void)connection;
    const size_t copied = tls_wire_read(wire, data, (size_t)size);
    return copied ? (int)copied : WOLFSSL_CBIO_ERR_WANT_READ;
}

static bool set_group(WOLFSSL_CTX *context, const struct tls_name *group)
{
    int code = group->code;
    return succeeds(wolfSSL_CTX_set_groups(context, &code, 1));
}

/* Setting the cipher suite has listed every scheme that the library has. This keeps one. */
static bool set_signature(WOLFSSL_CTX *context, const struct tls_name *signature)
{
    Suites *const suites = context->suites;
    for (const byte *code = suites->hashSigAlgo; code < suites->hashSigAlgo + suites->hashSigAlgoSz; code += 2)
        if ((code[0] << 8 | code[1]) == signature->code) {
            memmove(suites->hashSigAlgo, code, suites->hashSigAlgoSz = 2);
            return true;
        }
    return holds(false, "it lacks the signature scheme");
}

/* options.h leaves out some of the build's macros, which the manifest repeats for this file. */
static WOLFSSL_CTX *new_context(WOLFSSL_METHOD *method)
{
    if (wolfSSL_GetObjectSize() != sizeof(WOLFSSL) || wolfSSL_CTX_GetObjectSize() != sizeof(WOLFSSL_CTX))
        abort();
    WOLFSSL_CTX *context = wolfSSL_CTX_new(method);
    if (!context || wolfSSL_CTX_set_cipher_list(context, "TLS13-AES128-GCM-SHA256") != WOLFSSL_SUCCESS)
        abort();
    return context;
}

static bool accepts(bool (*set)(WOLFSSL_CTX *, const struct tls_name *), const struct tls_name *name)
{
    WOLFSSL_CTX *context = new_context(wolfTLSv1_3_client_method());
    const bool accepted = set(context, name);
    wolfSSL_CTX_free(context);
    return accepted;
}

bool tls_has_group(const struct tls_name *group) { return accepts(set_group, group); }
bool tls_has_signature(const struct tls_name *signature) { return accepts(set_signature, signature); }

static bool restrict_context(WOLFSSL_CTX *context, const struct tls_settings *settings)
{
    wolfSSL_CTX_SetIORecv(context, read_wire);
    wolfSSL_CTX_SetIOSend(context, write_wire);
    wolfSSL_CTX_set_session_cache_mode(context, WOLFSSL_SESS_CACHE_OFF);
    return succeeds(wolfSSL_CTX_set_group_messages(context)) && is_zero(wolfSSL_CTX_only_dhe_psk(context)) &&
           set_group(context, &settings->group) && set_signature(context, &settings->signature);
}

void *tls_new_client(const struct tls_settings *settings)
{
    WOLFSSL_CTX *context = client.context = new_context(wolfTLSv1_3_client_method());
    wolfSSL_CTX_set_verify(context, WOLFSSL_VERIFY_PEER, NULL);
    const struct tls_bytes root = settings->root;
    const int loaded = wolfSSL_CTX_load_verify_buffer(context, root.data, (long)root.size, WOLFSSL_FILETYPE_ASN1);
    return succeeds(loaded) && restrict_context(context, settings) ? &client : NULL;
}

static bool use_chain(WOLFSSL_CTX *context, struct tls_bytes leaf, struct tls_bytes intermediate)
{
    uint8_t chain[leaf.size + intermediate.size];
    memcpy(chain, leaf.data, leaf.size);
    memcpy(chain + leaf.size, intermediate.data, intermediate.size);
    return succeeds(
        wolfSSL_CTX_use_certificate_chain_buffer_format(context, chain, (long)sizeof chain, WOLFSSL_FILETYPE_ASN1));
}

/* It decodes the key in every handshake. From a seed, that would generate an ML-DSA key each time. */
static bool use_key(WOLFSSL_CTX *context, struct tls_bytes key)
{
    static wc_MlDsaKey ml_dsa;
    static uint8_t expanded[2 * WC_MLDSA_87_KEY_SIZE];
    word32 read = 0;
    if (!is_zero(wc_MlDsaKey_Init(&ml_dsa, NULL, INVALID_DEVID)))
        return false;
    if (!wc_MlDsaKey_PrivateKeyDecode(&ml_dsa, key.data, (word32)key.size, &read)) {
        const int size = wc_MlDsaKey_PrivateKeyToDer(&ml_dsa, expanded, sizeof expanded);
        key = (struct tls_bytes){expanded, size > 0 ? (size_t)size : 0};
    }
    wc_MlDsaKey_Free(&ml_dsa);
    return holds(key.size, "it cannot encode the ML-DSA key") &&
           succeeds(wolfSSL_CTX_use_PrivateKey_buffer(context, key.data, (long)key.size, WOLFSSL_FILETYPE_ASN1));
}

void *tls_new_server(const struct tls_settings *settings)
{
    WOLFSSL_CTX *context = new_context(wolfTLSv1_3_server_method());
    const bool is_ready = use_chain(context, settings->leaf, settings->intermediate) &&
                          use_key(context, settings->key) && succeeds(wolfSSL_CTX_set_num_tickets(context, 1)) &&
                          restrict_context(context, settings);
    return is_ready ? context : NULL;
}

static WOLFSSL *new_connection(WOLFSSL_CTX *context, struct tls_wire *in, struct tls_wire *out)
{
    WOLFSSL *connection = wolfSSL_new(context);
    if (holds(connection, "it cannot make a connection")) {
        wolfSSL_SetIOReadCtx(connection, in);
        wolfSSL_SetIOWriteCtx(connection, out);
        wolfSSL_KeepArrays(connection); /* or it cannot export a key */
    }
    return connection;
}

static int count_ticket(WOLFSSL *connection, const unsigned char *ticket, int size, void *count)
{
    (void)connection;
    (void)ticket;
    (void)size;
    ++*(unsigned *)count;
    return 0;
}

void *tls_connect(void *context, const char *host, bool resumes, struct tls_wire *in, struct tls_wire *out)
{
    (void)context; /* there is only one client */
    client.tickets = 0;
    WOLFSSL *connection = new_connection(client.context, in, out);
    const bool is_ready = connection &&
                          succeeds(wolfSSL_UseSNI(connection, WOLFSSL_SNI_HOST_NAME, host, (word16)strlen(host))) &&
                          succeeds(wolfSSL_check_domain_name(connection, host)) &&
                          succeeds(wolfSSL_set_SessionTicket_cb(connection, count_ticket, &client.tickets)) &&
                          (!resumes || succeeds(wolfSSL_set_session(connection, client.ticket)));
    return is_ready ? connection : NULL;
}

void *tls_accept(void *server, struct tls_wire *in, struct tls_wire *out) { return new_connection(server, in, out); }

static enum tls_state failure(WOLFSSL *connection, int cause)
{
    WOLFSSL_ALERT_HISTORY alerts;
    error = wolfSSL_ERR_reason_error_string((unsigned long)cause);
    wolfSSL_get_alert_history(connection, &alerts);
    return alerts.last_tx.code == bad_certificate ? TLS_BAD_CERTIFICATE : TLS_FAILED;
}

enum tls_state tls_advance(void *connection)
{
    uint8_t data;
    const bool was_done = wolfSSL_is_init_finished(connection);
    const int result = was_done ? wolfSSL_read(connection, &data, 1) : wolfSSL_negotiate(connection);
    if (result == WOLFSSL_SUCCESS && !was_done)
        return TLS_DONE;
    const int cause = wolfSSL_get_error(connection, result);
    if (cause != WOLFSSL_ERROR_WANT_READ)
        return failure(connection, cause);
    if (was_done && wolfSSL_GetSide(connection) == WOLFSSL_CLIENT_END) {
        wolfSSL_SESSION_free(client.ticket);
        client.ticket = wolfSSL_get1_session(connection);
    }
    return was_done ? TLS_DONE : TLS_WAITING;
}

bool tls_export(void *connection, uint8_t key[TLS_EXPORTED_BYTES])
{
    return wolfSSL_export_keying_material(connection, key, TLS_EXPORTED_BYTES, TLS_EXPORT_LABEL,
                                          strlen(TLS_EXPORT_LABEL), NULL, 0, 0) == WOLFSSL_SUCCESS;
}

bool tls_verified_with(void *connection, const struct tls_name *signature)
{
    const Options *options = &((WOLFSSL *)connection)->options;
    const byte code[] = {(byte)(signature->code >> 8), (byte)signature->code};
    byte hash = no_mac, algorithm = invalid_sa_algo;
    DecodeSigAlg(code, &hash, &algorithm);
    /* An ML-DSA scheme names no hash, and the library's decoders fill in different ones. */
    return options->peerSigAlgo == algorithm && (code[0] == MLDSA_SA_MAJOR || options->peerHashAlgo == hash);
}

unsigned tls_tickets(void *connection)
{
    (void)connection;
    return client.tickets;
}

void tls_close(void *connection) { wolfSSL_free(connection); }
