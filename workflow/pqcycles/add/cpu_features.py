"""The processor features that code uses, from its intrinsics and instructions."""

import re
from collections.abc import Iterable

# By the name in /proc/cpuinfo: the compiler's flag, and the identifiers that show its use.
# Intrinsics that are macros appear as the built-in functions that they expand to.
_FEATURES = {
    "avx512f": ("-mavx512f", r"_mm512_\w+|__m512[id]?|zmm\d+"),
    "avx2": ("-mavx2", r"_mm256_\w+|__m256[id]?|ymm\d+"),
    "bmi1": ("-mbmi", r"_(tzcnt|blsr|blsi|bextr|andn)_u\d+|tzcnt[lq]?"),
    "bmi2": ("-mbmi2", r"_(pext|pdep|bzhi|mulx)_u\d+|(pext|pdep|mulx|rorx)[lq]?"),
    "popcnt": ("-mpopcnt", r"_mm_popcnt_u\d+|_popcnt\d+"),
    "aes": ("-maes", r"(_mm|__builtin_ia32)_aes\w+"),
    "pclmulqdq": ("-mpclmul", r"_mm_clmulepi64_si128|__builtin_ia32_pclmul\w+|v?pclmul\w*dq"),
    "fma": ("-mfma", r"_mm(256)?_fn?m(add|sub)\w+"),
    "adx": ("-madx", r"_addcarryx_u\d+|(adcx|adox)[lq]?"),
    "sha_ni": ("-msha", r"_mm_sha\w+"),
    "sse4_2": (
        "-msse4.2",
        r"_mm_(shuffle_epi8|alignr|blend|(extract|insert)_epi(8|32|64)|mullo_epi32|cvtep|testz|crc32)\w*"
        r"|__builtin_ia32_(palignr128|pblendw128|vec_(ext|set)_v(16qi|2di)|vec_set_v4si)",
    ),
}
# What AVX2 code is usually compiled with; every processor with AVX2 has them.
AVX2_FEATURES = ["avx2", "bmi1", "bmi2", "popcnt"]
ALL_FEATURES = list(_FEATURES)


def features_used(names: Iterable[str]) -> list[str]:
    text = "\n".join(names)
    return [name for name, (_, signs) in _FEATURES.items() if re.search(f"^({signs})$", text, re.M)]


def flags_for(features: Iterable[str]) -> list[str]:
    return [_FEATURES[name][0] for name in features]
