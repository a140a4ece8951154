/* An arm is one operation of one build, with the inputs that it walks. */
#ifndef PQC_ARM_H
#define PQC_ARM_H

#include "loaded.h"
#include "request.h"

/* Inputs of one batch stay within this many bytes, so within any L1 data cache. */
enum { WARM_BYTES = 16384 };

/* The index of the warm-up's input. The branch predictor must not have met the timed ones. */
enum { WARM_INPUT = 1 << 19 };

/* The loaded keys of an arm's slots. They cannot be in `work`, which other arms overwrite. */
struct arm_keys {
    struct loaded_operation operation;
    uint8_t *memory;
    size_t stride, held;
};

struct arm {
    const struct arm_request *asked;
    const struct request *request;
    const struct pqc_scheme *scheme;
    const struct pqc_inner *inner; /* null for a step of an exchange */
    struct arm_keys *keys;         /* null unless it loads a key or uses a loaded one */
    enum step step;
    uint64_t seed; /* of its inputs */
    struct exchange **pool;
    bool repeatable; /* the same coins give the same output, so it can be checked */
    void (*run)(void *slot);
    size_t slot_bytes, slots;
};

size_t inner_slot_bytes(const struct pqc_inner *inner);

/* How many inputs of this size a batch can have. With two, no call follows one on the same input. */
size_t warm_slots(size_t slot_bytes);

/* Loads the request's builds in a random order, draws their pools, and gives its arms. */
struct arm *arms_create(const struct request *request);

/* The memory that any of them needs for its slots. */
size_t arms_work_bytes(const struct arm *arms, size_t count);

/* Fills `work` with the index-th input, which is the same for every build. */
void arm_stage(const struct arm *arm, uint8_t *work, uint64_t index);

/* Whether the first call on the input `next` would have the key or the input of the call before. */
bool arm_repeats(const struct arm *arm, uint64_t last, uint64_t next);

/* Ends the process as `wrong` unless the outputs in `work` are right. */
void arm_check(const struct arm *arm, const uint8_t *work, uint64_t index);

/* Clears what the last arm left in the core. */
void arm_forget_previous(void);

/* Does that, and calls the operation on untimed inputs. */
void arm_warm_up(const struct arm *arm, uint8_t *work);

/* One batch. The calls go into another object, so none can be optimised away. */
static inline void arm_run(const struct arm *arm, uint8_t *work)
{
    void (*const run)(void *) = arm->run;
    const size_t stride = arm->slot_bytes;
    uint8_t *slot = work, *const end = work + arm->slots * stride;
    for (uint64_t calls = arm->asked->batch; calls; calls--) {
        run(slot);
        slot = slot + stride == end ? work : slot + stride;
    }
}

#endif
