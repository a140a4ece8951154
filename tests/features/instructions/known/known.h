#include "api.h"

enum { NUMBERS = 1024 };
struct numbers {
    uint32_t terms[NUMBERS], sums[NUMBERS];
};

void kernel(void);
void twice(void);
void loops(struct numbers *restrict x);
void repeat(int turns);
