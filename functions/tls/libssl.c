/* OpenSSL, AWS-LC and BoringSSL, whose interfaces differ in only a few calls. */
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509.h>
#include <string.h>

#include "endpoint.h"

static bool set_group(SSL_CTX *context, const struct tls_name *group)
{
    return SSL_CTX_set1_groups_list(context, group->text);
}

#if defined(OPENSSL_IS_AWSLC) || defined(OPENSSL_IS_BORINGSSL)

static bool set_signature(SSL_CTX *context, const struct tls_name *signature)
{
    return SSL_CTX_set_verify_algorithm_prefs(context, &signature->code, 1) &&
           SSL_CTX_set_signing_algorithm_prefs(context, &signature->code, 1);
}

/* BoringSSL has no setting. Both choose AES-128 where the processor has instructions for it. */
static bool set_cipher_suite(SSL_CTX *context)
{
#ifdef OPENSSL_IS_AWSLC
    return SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");
#else
    return context;
#endif
}

bool tls_verified_with(void *connection, const struct tls_name *signature)
{
    return SSL_get_peer_signature_algorithm(connection) == signature->code;
}

/* They hold a ticket back until the first write. */
static bool send_tickets(SSL *connection) { return SSL_write(connection, "", 0) == 0; }

#else

static bool set_signature(SSL_CTX *context, const struct tls_name *signature)
{
    return SSL_CTX_set1_sigalgs_list(context, signature->text);
}

static bool set_cipher_suite(SSL_CTX *context)
{
    SSL_CTX_set_options(context, SSL_OP_NO_TX_CERTIFICATE_COMPRESSION | SSL_OP_NO_RX_CERTIFICATE_COMPRESSION);
    return SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256");
}

bool tls_verified_with(void *connection, const struct tls_name *signature)
{
    const char *name = NULL;
    return SSL_get0_peer_signature_name(connection, &name) && strcmp(name, signature->text) == 0;
}

static bool send_tickets(SSL *connection) { return connection; }

#endif

struct client {
    SSL_CTX *context;
    SSL_SESSION *ticket;
    unsigned tickets; /* on the present connection */
};

static char error[256];

const char *tls_error(void) { return error; }

static enum tls_state failure(void)
{
    enum tls_state state = TLS_FAILED;
    ERR_error_string_n(ERR_peek_error(), error, sizeof error);
    for (unsigned long code; (code = ERR_get_error());)
        if (ERR_GET_LIB(code) == ERR_LIB_SSL && ERR_GET_REASON(code) == SSL_R_CERTIFICATE_VERIFY_FAILED)
            state = TLS_BAD_CERTIFICATE;
    return state;
}

static void *unless_failed(void *made, bool is_ready)
{
    if (!is_ready)
        failure();
    return is_ready ? made : NULL;
}

static bool accepts(bool (*set)(SSL_CTX *, const struct tls_name *), const struct tls_name *name)
{
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    const bool accepted = set(context, name);
    SSL_CTX_free(context);
    ERR_clear_error();
    return accepted;
}

bool tls_has_group(const struct tls_name *group) { return accepts(set_group, group); }
bool tls_has_signature(const struct tls_name *signature) { return accepts(set_signature, signature); }

static int write_wire(BIO *bio, const char *data, int size)
{
    return (int)tls_wire_write(BIO_get_data(bio), data, (size_t)size);
}

static int read_wire(BIO *bio, char *data, int size)
{
    const size_t copied = tls_wire_read(BIO_get_data(bio), data, (size_t)size);
    BIO_clear_retry_flags(bio);
    if (!copied)
        BIO_set_retry_read(bio);
    return copied ? (int)copied : -1;
}

static long control_wire(BIO *bio, int command, long number, void *pointer)
{
    (void)bio;
    (void)number;
    (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

/* It only copies, as a socket does. A memory BIO would add the cost of growing its buffer. */
static BIO *new_bio(struct tls_wire *wire)
{
    static BIO_METHOD *method;
    if (!method) {
        method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "wire");
        BIO_meth_set_write(method, write_wire);
        BIO_meth_set_read(method, read_wire);
        BIO_meth_set_ctrl(method, control_wire);
    }
    BIO *bio = BIO_new(method);
    BIO_set_data(bio, wire);
    BIO_set_init(bio, 1);
    return bio;
}

static X509 *certificate(struct tls_bytes der) { return d2i_X509(NULL, &der.data, (long)der.size); }

static bool restrict_context(SSL_CTX *context, const struct tls_settings *settings)
{
    return context && SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) && set_cipher_suite(context) &&
           set_group(context, &settings->group) && set_signature(context, &settings->signature);
}

static struct client *client_of(const SSL *connection) { return SSL_CTX_get_app_data(SSL_get_SSL_CTX(connection)); }

static int keep_ticket(SSL *connection, SSL_SESSION *ticket)
{
    struct client *client = client_of(connection);
    SSL_SESSION_free(client->ticket);
    client->ticket = ticket;
    client->tickets++;
    return 1;
}

void *tls_new_client(const struct tls_settings *settings)
{
    static struct client client;
    SSL_CTX *context = client.context = SSL_CTX_new(TLS_client_method());
    if (!restrict_context(context, settings))
        return unless_failed(NULL, false);
    SSL_CTX_set_app_data(context, &client);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
    SSL_CTX_sess_set_new_cb(context, keep_ticket);
    return unless_failed(&client, X509_STORE_add_cert(SSL_CTX_get_cert_store(context), certificate(settings->root)));
}

void *tls_new_server(const struct tls_settings *settings)
{
    const uint8_t *key = settings->key.data;
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO(NULL, &key, (long)settings->key.size);
    return unless_failed(context, info && restrict_context(context, settings) &&
                                      SSL_CTX_use_certificate(context, certificate(settings->leaf)) &&
                                      SSL_CTX_add0_chain_cert(context, certificate(settings->intermediate)) &&
                                      SSL_CTX_use_PrivateKey(context, EVP_PKCS82PKEY(info)) &&
                                      SSL_CTX_set_num_tickets(context, 1));
}

static SSL *new_connection(SSL_CTX *context, struct tls_wire *in, struct tls_wire *out, void (*take_role)(SSL *))
{
    SSL *connection = SSL_new(context);
    if (connection) {
        SSL_set_bio(connection, new_bio(in), new_bio(out));
        take_role(connection);
    }
    return unless_failed(connection, connection);
}

void *tls_connect(void *context, const char *host, bool resumes, struct tls_wire *in, struct tls_wire *out)
{
    struct client *client = context;
    client->tickets = 0;
    SSL *connection = new_connection(client->context, in, out, SSL_set_connect_state);
    return unless_failed(connection, connection && SSL_set_tlsext_host_name(connection, host) &&
                                         SSL_set1_host(connection, host) &&
                                         (!resumes || SSL_set_session(connection, client->ticket)));
}

void *tls_accept(void *server, struct tls_wire *in, struct tls_wire *out)
{
    return new_connection(server, in, out, SSL_set_accept_state);
}

enum tls_state tls_advance(void *connection)
{
    uint8_t data;
    const bool was_done = SSL_is_init_finished(connection);
    const int result = was_done ? SSL_read(connection, &data, 1) : SSL_do_handshake(connection);
    if (result == 1 && !was_done)
        return !SSL_is_server(connection) || send_tickets(connection) ? TLS_DONE : failure();
    if (SSL_get_error(connection, result) != SSL_ERROR_WANT_READ)
        return failure();
    return was_done ? TLS_DONE : TLS_WAITING;
}

bool tls_export(void *connection, uint8_t key[TLS_EXPORTED_BYTES])
{
    return SSL_export_keying_material(connection, key, TLS_EXPORTED_BYTES, TLS_EXPORT_LABEL,
                                      strlen(TLS_EXPORT_LABEL), NULL, 0, 0) == 1;
}

unsigned tls_tickets(void *connection) { return client_of(connection)->tickets; }

void tls_close(void *connection)
{
    /* Otherwise OpenSSL takes the session for broken, and does not resume it. */
    SSL_set_shutdown(connection, SSL_SENT_SHUTDOWN | SSL_RECEIVED_SHUTDOWN);
    SSL_free(connection);
}
