// What the wrappers of libcrux's ML-KEM and ML-DSA share.

use libcrux_platform::simd256_support;

fn chosen_code() -> &'static CStr {
    if simd256_support() {
        c"AVX2"
    } else {
        c"portable fallback"
    }
}
