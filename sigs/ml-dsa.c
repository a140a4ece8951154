/* The inner operations of PQClean's ML-DSA. docs/reference/schemes.md says what each one times. */
#include "inner.h"
#include "poly.h"
#include "polyvec.h"

#ifdef poly_ntt /* the aarch64 code's headers add the prefix themselves, and rename q */
#undef PQC_NAME
#define PQC_NAME(name) name
#define Q DILITHIUM_Q
#endif

struct factors {
    poly a, b, product;
};
struct expansion {
    polyvecl matrix[K];
    uint8_t rho[SEEDBYTES];
};

/* Coefficients of 22 bits, which are below q. */
static void draw_poly(void *slot)
{
    poly *p = slot;
    pqc_random(slot, sizeof *p);
    for (int i = 0; i < N; i++)
        p->coeffs[i] &= (1 << 22) - 1;
}

static void draw_factors(void *slot)
{
    draw_poly(&((struct factors *)slot)->a);
    draw_poly(&((struct factors *)slot)->b);
}

static void draw_rho(void *slot) { pqc_random(((struct expansion *)slot)->rho, SEEDBYTES); }

static void run_ntt(void *slot) { PQC_NAME(poly_ntt)(slot); }
static void run_invntt(void *slot) { PQC_NAME(poly_invntt_tomont)(slot); }

static void run_pointwise(void *slot)
{
    struct factors *x = slot;
    PQC_NAME(poly_pointwise_montgomery)(&x->product, &x->a, &x->b);
}

static void run_expand_a(void *slot)
{
    struct expansion *x = slot;
    PQC_NAME(polyvec_matrix_expand)(x->matrix, x->rho);
}

const struct pqc_inner pqc_inner_operations[] = {
    {"ntt", sizeof(poly), draw_poly, run_ntt, PQC_IN_PLACE},
    {"invntt", sizeof(poly), draw_poly, run_invntt, PQC_IN_PLACE},
    {"pointwise", sizeof(struct factors), draw_factors, run_pointwise, PQC_KEEPS_INPUT},
    {"expand_a", sizeof(struct expansion), draw_rho, run_expand_a, PQC_KEEPS_INPUT},
    {NULL, 0, NULL, NULL, 0},
};

static int64_t schoolbook_coefficient(const struct factors *x, int degree)
{
    int64_t sum = 0;
    for (int i = 0; i < N; i++)
        sum += (int64_t)(i <= degree ? 1 : -1) * x->a.coeffs[i] * x->b.coeffs[(degree - i + N) % N];
    return sum;
}

const char *pqc_check_inner(pqc_emit emit)
{
    struct factors given, x;
    draw_factors(&given);
    x = given;
    run_ntt(&x.a);
    run_ntt(&x.b);
    run_pointwise(&x);
    run_invntt(&x.product);
    for (int i = 0; i < N; i++)
        if ((schoolbook_coefficient(&given, i) - x.product.coeffs[i]) % Q != 0)
            return "a product by ntt, pointwise and invntt differs from the schoolbook one";

    /* The AVX2 code keeps the matrix in another order, which the inverse NTT undoes. */
    struct expansion expansion;
    draw_rho(&expansion);
    run_expand_a(&expansion);
    for (int entry = 0; entry < K * L; entry++) {
        poly *p = &expansion.matrix[entry / L].vec[entry % L];
        run_invntt(p);
        for (int i = 0; i < N; i++)
            p->coeffs[i] = (p->coeffs[i] % Q + Q) % Q;
        emit(p->coeffs, sizeof p->coeffs);
    }
    return NULL;
}
