/* A plain loop of OpenSSL's handshakes in memory, with none of the harness. It reads a chain from
 * the working folder, and prints the median seconds of both sides together. */
#include <openssl/ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { HANDSHAKES = 501 };

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int compare(const void *one, const void *other)
{
    const double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

static int shake_hands(SSL_CTX *clients, SSL_CTX *servers)
{
    SSL *client = SSL_new(clients), *server = SSL_new(servers);
    BIO *near, *far;
    char byte;
    BIO_new_bio_pair(&near, 0, &far, 0);
    SSL_set_bio(client, near, near);
    SSL_set_bio(server, far, far);
    SSL_connect(client);
    SSL_accept(server);
    const int done = SSL_connect(client) == 1 && SSL_accept(server) == 1;
    SSL_read(client, &byte, 1); /* the ticket */
    SSL_free(client);
    SSL_free(server);
    return done;
}

int main(void)
{
    SSL_CTX *clients = SSL_CTX_new(TLS_client_method()), *servers = SSL_CTX_new(TLS_server_method());
    FILE *intermediate = fopen("intermediate", "r");
    SSL_CTX_set_verify(clients, SSL_VERIFY_PEER, NULL);
    if (!intermediate || !SSL_CTX_load_verify_file(clients, "root") ||
        !SSL_CTX_use_certificate_file(servers, "leaf.der", SSL_FILETYPE_ASN1) ||
        !SSL_CTX_use_PrivateKey_file(servers, "key.der", SSL_FILETYPE_ASN1) ||
        !SSL_CTX_add0_chain_cert(servers, PEM_read_X509(intermediate, NULL, NULL, NULL)))
        return 1;
    double seconds[HANDSHAKES];
    for (int count = 0; count < HANDSHAKES; count++) {
        const double start = now();
        if (!shake_hands(clients, servers))
            return 1;
        seconds[count] = now() - start;
    }
    qsort(seconds, HANDSHAKES, sizeof *seconds, compare);
    printf("%g\n", seconds[HANDSHAKES / 2]);
    return 0;
}
