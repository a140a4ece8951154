/* Mutates a valid request under a fixed seed. Whatever parses must be safe to act on. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"
#include "request.h"

enum { TRIALS = 200000, ROOM = 1024 };

static const char valid[] = "task paired\nclock tsc\nseed 12345\nrounds 3\npool_entries 22\n"
                            "build a.so 1 1 key\nbuild b.so 1 0\narm 0 ntt 32 21 5 0\narm 1 keygen 1 1 0 4000 1 12\n";

static size_t mutate(char *text, size_t bytes, uint64_t *state)
{
    static const char likely[] = "0123456789 \n-a\r\0\xff";
    size_t at = random_next(state) % bytes, span = random_next(state) % (bytes - at) + 1;
    switch (random_next(state) % 4) {
    case 0:
        text[at] = likely[random_next(state) % sizeof likely];
        return bytes;
    case 1:
        memset(text + at, '9', span);
        return bytes;
    case 2:
        memmove(text + at, text + at + span, bytes - at - span);
        return bytes > span ? bytes - span : 1;
    default:
        if (bytes + span > ROOM)
            return bytes;
        memmove(text + at + span, text + at, bytes - at);
        return bytes + span;
    }
}

static int is_safe(const struct request *r)
{
    int safe = r->rounds && r->pool_entries && r->pool_keys && r->stride && r->probe_loops && strlen(r->task) < MAX_NAME;
    for (size_t i = 0; i < r->build_count; i++)
        safe &= r->builds[i].pool_owner < r->build_count && strlen(r->builds[i].file) < MAX_NAME;
    for (size_t i = 0; i < r->arm_count; i++)
        safe &= r->arms[i].build < r->build_count && r->arms[i].batch && r->arms[i].samples;
    return safe;
}

int main(void)
{
    static struct request request;
    uint64_t state = 1;
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[ROOM];
        size_t bytes = sizeof valid - 1;
        memcpy(text, valid, bytes);
        for (uint64_t left = 1 + random_next(&state) % 4; left; left--)
            bytes = mutate(text, bytes, &state);
        char *exact = memcpy(malloc(bytes), text, bytes); /* so that a read past it is caught */
        if (request_parse(&request, exact, bytes) == 0) {
            accepted++;
            if (!is_safe(&request))
                return printf("unsafe: %.*s\n", (int)bytes, exact), 1;
        }
        free(exact);
    }
    printf("%d of %d accepted\n", accepted, TRIALS);
    return accepted == 0 || accepted == TRIALS;
}
