"""Each layout is added, and what `add` wrote is built and gated with no edit."""

import hashlib
import platform
import re
from pathlib import Path

import pytest

from support.trees import (
    AVX2_MASK_C,
    KEM_C,
    KEM_PROTOTYPES,
    MAIN,
    MASK_C,
    RNG_C,
    RNG_H,
    SIGN_API,
    SIGN_C,
    SIGN_COMMON,
    gate,
    inside,
    kem,
    kem_sizes,
    known_answers,
    lay_out,
    manifest,
    tarred,
    zipped,
)

pytestmark = pytest.mark.slow

needs_avx2 = pytest.mark.skipif(
    platform.machine() != "x86_64" or " avx2" not in Path("/proc/cpuinfo").read_text(),
    reason="the processor lacks AVX2",
)


@needs_avx2
def test_a_nist_submission_in_nested_archives(project, add):
    reference = inside("kem/toy128", kem()) | inside("kem/toy256", kem(64))
    optimised = inside("toy128", kem(mask=AVX2_MASK_C)) | inside("toy256", kem(64, AVX2_MASK_C))
    files = {
        "Toy/Reference_Implementation.tar.gz": tarred(reference),
        "Toy/Optimized_Implementation.zip": zipped(optimised),
        "Toy/KAT/toy128/PQCkemKAT_32.rsp": "# Toy\r\n\r\n" + known_answers().replace("\n", "\r\n"),
        "__MACOSX/Toy/._kem.c": b"\0\5\26\7",
    }
    printed = add(project.write("Toy Round 1.zip", zipped(files)))

    assert "Mine-256: public key 64, secret key 64, ciphertext 32 bytes\n" in printed
    assert "Mine-256: no known answers were found" in printed
    written = manifest(project, "Mine")["implementations"]
    assert "avx2" in written["avx2"]["requires"]
    assert "requires" not in written["ref"]
    rows = gate(project, ["Mine-128", "Mine-256"], ["ref", "avx2"])
    assert [row["status"] for row in rows.values()] == ["ok"] * 4
    assert "known answer" in rows["Mine-128", "avx2"]["checks"]
    assert "same outputs" in rows["Mine-256", "avx2"]["checks"]


def test_pqclean_by_the_scheme_s_own_folder(project, add):
    def prefixed(text):
        return re.sub(r"\b(CRYPTO_|crypto_kem)", r"PQCLEAN_TOY_CLEAN_\1", text)

    digest = hashlib.sha256(known_answers().encode()).hexdigest()
    clean = {"api.h": prefixed(kem()["api.h"]), "kem.c": prefixed(KEM_C)}
    scheme = inside("clean", clean) | inside("aarch64", clean)
    scheme["META.yml"] = (
        f"claimed-nist-level: 3\nclaimed-security: IND-CCA2\nnistkat-sha256: {digest}"
    )
    common = {
        "mask.c": MASK_C,
        "unused.c": "void unused(void) { absent(); }",
        "rng.h": "#define randombytes PQCLEAN_randombytes\n" + RNG_H,
        "randombytes.c": RNG_C,
    }
    lay_out(project, "PQClean", inside("crypto_kem/toy", scheme) | inside("common", common))

    assert "aarch64: for other processors" in add("PQClean/crypto_kem/toy")
    assert manifest(project, "Mine")["sets"]["Mine"]["level"] == 3
    checks = gate(project, ["Mine"])["Mine", "ref"]["checks"]
    assert "known answer" in checks
    assert "tampering" in checks


def test_pqclean_s_other_generator_of_known_answers(project, add):
    files = inside("crypto_kem/odd-128/clean", kem()) | inside("crypto_kem/even/clean", kem())
    lay_out(project, "PQClean", files | {"common/a.h": "", "test/common/oddkatrng.c": "shake256"})
    add("PQClean/crypto_kem/odd-128", "Odd")
    add("PQClean/crypto_kem/even", "Even")
    assert manifest(project, "Odd")["known_answer_generator"] == "shake256"
    assert "known_answer_generator" not in manifest(project, "Even")


def test_supercop_with_the_headers_that_it_generates(project, add):
    headers = [
        "crypto_kem",
        "randombytes",
        "crypto_int16",
        "crypto_verify_32",
        "crypto_hash_sha512",
        "mask",
    ]
    includes = "".join(f'#include "{name}.h"\n' for name in headers)
    helpers = """int helpers(unsigned char *x) {
        crypto_hash_sha512(x, x, crypto_kem_BYTES);
        return crypto_int16_negative_mask(x[0]) + crypto_verify_32(x, x);
    }"""
    files = {
        "api.h": kem_sizes(),
        "kem.c": KEM_C.replace('#include "api.h"\n#include "rng.h"\n', includes) + helpers,
        "mask.h": "#define mask CRYPTO_NAMESPACE(mask)\n",
        "mask.c": '#include "mask.h"\n' + MASK_C,
    }
    lay_out(project, "crypto_kem/toy/ref", files)
    add("crypto_kem/toy")
    assert manifest(project, "Mine")["implementations"]["ref"]["libraries"] == ["crypto"]
    assert gate(project, ["Mine"])["Mine", "ref"]["status"] == "ok"


def crystals(default=3):
    parameters = f"""#ifndef TOY_K
#define TOY_K {default}
#endif
#if TOY_K == 2
#define CRYPTO_ALGNAME "Toy512"
#elif TOY_K == 3
#define CRYPTO_ALGNAME "Toy768"
#elif TOY_K == 4
#define CRYPTO_ALGNAME "Toy1024"
#endif
#define TOY_NAMESPACE(s) toy_##s
#define mask TOY_NAMESPACE(mask)
"""
    names = "".join(
        f"#define crypto_kem_{s} TOY_NAMESPACE({s})\n" for s in ("keypair", "enc", "dec")
    )
    return kem() | {
        "params.h": parameters,
        "api.h": "#define toy512_PUBLICKEYBYTES 32\n#define toy768_PUBLICKEYBYTES 48\n",
        "kem.h": '#include "params.h"\n' + kem_sizes("(16 * TOY_K)") + names + KEM_PROTOTYPES,
        "kem.c": KEM_C.replace("api.h", "kem.h"),
        "mask.c": '#include "params.h"\n' + MASK_C,
        "test/speed.c": MAIN,
    }


@needs_avx2
def test_pq_crystals_with_sets_chosen_by_a_define(project, add):
    assembly = """#include "params.h"
#define cdecl(s) TOY_NAMESPACE(##s)
.text
.global cdecl(mask)
cdecl(mask):
vmovdqu (%rsi), %ymm0
vpxor (%rdx), %ymm0, %ymm0
vmovdqu %ymm0, (%rdi)
ret
"""
    vector = {name: text for name, text in crystals().items() if name not in ("mask.c", "kem.c")}
    root = lay_out(
        project, "tree", inside("ref", crystals()) | inside("avx2", vector | {"mask.S": assembly})
    )
    (root / "avx2/kem.c").symlink_to("../ref/kem.c")

    assert "Mine-1024: public key 64," in add("tree")
    assert list(manifest(project, "Mine")["sets"]) == ["Mine-512", "Mine-768", "Mine-1024"]
    rows = gate(project, ["Mine-1024"], ["ref", "avx2"])
    assert all("same outputs" in row["checks"] for row in rows.values())


@needs_avx2
def test_pq_code_package_portable_and_with_its_assembly(project, add):
    names = "".join(
        f"#define toy_kem_{s} NAMESPACE({s}) ARGUMENTS\n" for s in ("keypair", "enc", "dec")
    )
    code = KEM_C.replace("api.h", "kem.h").replace("crypto_", "toy_").replace("CRYPTO_", "TOY_CCA_")
    sizes = kem_sizes("(TOY_CONFIG_SET / 8)").replace("CRYPTO_", "TOY_CCA_")
    header = f"""#include "toy_config.h"
#define NAMESPACE(s) toy_native_##s
#define ARGUMENTS(...) (__VA_ARGS__)
{sizes.replace("CCA_BYTES", "SSBYTES")}{names}{KEM_PROTOTYPES.replace("crypto_", "toy_")}
#if defined(TOY_CONFIG_USE_NATIVE_BACKEND_ARITH) && defined(__AVX2__)
#define mask mask_avx2
#endif
"""
    config = "#ifndef TOY_CONFIG_SET\n#define TOY_CONFIG_SET 512\n#endif\n"
    config += "#if TOY_CONFIG_SET == 256\n#elif TOY_CONFIG_SET == 512\n#endif\n"
    source = {
        "kem.c": code.replace("CCA_BYTES", "SSBYTES"),
        "kem.h": header,
        "rng.h": RNG_H,
        "mask.c": MASK_C,
        "native/x86_64/mask.S": ".global mask_avx2\nmask_avx2:\nvmovdqu (%rsi), %ymm0\n"
        "vpxor (%rdx), %ymm0, %ymm0\nvmovdqu %ymm0, (%rdi)\nret\n",
        "native/aarch64/mask.S": "eor v0.16b, v0.16b, v1.16b\n",
    }
    whole = '#include "src/kem.c"\n#include "src/mask.c"\n'
    files = inside("toy", inside("src", source) | {"toy_config.h": config, "toy.c": whole})
    files["META.yml"] = "implementations: [{length-public-key: 64, claimed-nist-level: 5}]"
    add(lay_out(project, "toy-native", files | inside("examples/basic", kem())))

    written = manifest(project, "Mine")
    assert [one.get("level") for one in written["sets"].values()] == [None, 5]
    assert written["implementations"]["ref"]["files"] == ["toy/src/*.c"]
    assert "toy/src/native/x86_64/mask.S" in written["implementations"]["avx2"]["files"]
    rows = gate(project, ["Mine-512"], ["ref", "avx2"])
    assert ["same outputs" in row["checks"] for row in rows.values()] == [True, True]


def test_supercop_with_links_inline_functions_and_libkeccak(project, add):
    inline = KEM_C.replace("int crypto", "inline int crypto").replace('"api.h"', '"sizes.h"')
    shared = {
        "api.h": kem_sizes(),
        "sizes.h": kem_sizes(),
        "kem.h": inline.replace('"rng.h"', '"randombytes.h"'),
        "kem.c": '#include "kem.h"\n' + KEM_PROTOTYPES,
        "other.c": '#include "kem.h"\n',
        "mask.c": "#include <libkeccak.a.headers/SimpleFIPS202.h>\n"
        + MASK_C.replace("{\n", "{ SHAKE128(out, 32, key, 32); key = out;\n"),
        "Makefile": "CFLAGS = -DVERBOSE\n",
    }
    root = lay_out(project, "crypto_kem", inside("first/ref", shared))
    lay_out(project, "crypto_kem/second", {"checksumsmall": "0" * 64, "goal-indcpa": ""})
    (root / "second/ref").mkdir()
    for name in shared:
        (root / "second/ref" / name).symlink_to(f"../../first/ref/{name}")

    assert "SUPERCOP's checksum" in add("crypto_kem/second", "Second")
    written = manifest(project, "Second")
    assert written["source"] == {"folder": "../crypto_kem"}
    assert written["sets"]["Second"]["security"] == "IND-CPA"
    assert written["implementations"]["ref"]["checksum_small"] == "second/checksumsmall"
    assert written["implementations"]["ref"]["defines"] == ["SUPERCOP"]
    assert "Its Keccak is plain C" in add("crypto_kem/first")
    assert gate(project, ["Mine"])["Mine", "ref"]["status"] == "ok"


def test_a_set_that_the_source_fixes_is_named(project, add):
    files = crystals()
    files["params.h"] = "#define TOY_K 3\n" + files["params.h"]
    assert "other values of TOY_K" in add(lay_out(project, "tree", files))
    assert list(manifest(project, "Mine")["sets"]) == ["Mine"]


def test_vector_code_is_matched_to_its_reference_or_named(project, add):
    files = (
        inside("ref", kem())
        | inside("fast-avx2", kem(mask=AVX2_MASK_C))
        | inside("wide-avx2", kem(64))
    )
    assert "wide-avx2: no reference code matches" in add(lay_out(project, "tree", files))
    assert manifest(project, "Mine")["implementations"]["avx2"]["name"] == "fast-avx2"


def test_a_set_may_lack_an_implementation(project, add):
    files = inside("ref/toy1", kem()) | inside("ref/toy5", kem(64)) | inside("avx2/toy5", kem(64))
    add(lay_out(project, "tree", files))
    assert [one.get("lacks") for one in manifest(project, "Mine")["sets"].values()] == [
        ["avx2"],
        None,
    ]


def test_copies_of_one_tree_keep_their_own_defaults(project, add):
    add(lay_out(project, "tree", inside("toy512", crystals(2)) | inside("toy768", crystals(3))))
    written = manifest(project, "Mine")
    assert list(written["sets"]) == ["Mine-512", "Mine-768"]
    assert "defines" not in written["implementations"]["ref"]


def test_kpqclean_with_a_makefile_and_an_api_of_its_own(project, add):
    code = (
        KEM_C.replace("int crypto_kem_keypair", "void KEM_Keygen")
        .replace("BYTES);\n    return 0;\n}\nint crypto_kem_enc", "BYTES);\n}\nint KEM_Enc")
        .replace(
            "crypto_kem_dec(unsigned char *ss,", "KEM_dec(unsigned char *ss, unsigned char *pk,"
        )
        .replace("ct, sk, CRYPTO", "ct, pk, CRYPTO")
        .replace("CRYPTO_BYTES", "KK")
        .replace("CRYPTO_", "")
    )
    sizes = "#if defined FAST\n" + kem_sizes().replace("CRYPTO_BYTES", "KK").replace("CRYPTO_", "")
    files = {
        "Makefile": "CFLAGS = -march=native -D FAST\nall:\n\t$(CC) $(CFLAGS) -Iinc src/*.c; touch ran\n",
        "inc/api.h": sizes + "#endif\nint shared_counter;\n",
        "include/api.h": "#error an old copy\n",
        "inc/rng.h": RNG_H,
        "src/kem.c": code,
        "src/mask.c": '#include "api.h"\n' + MASK_C,
        "src/rng.c": RNG_C,
        "PQC_bench.c": "int main(void) { unsigned char k[KK];\nKEM_Enc(c, k, pk); }\n",
    }
    root = lay_out(project, "pke-Toy 1 [new]", files)
    before = {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}

    assert "secret key 64" in add(root)
    assert "also takes the public key" in manifest(project, "Mine")["note"]
    assert gate(project, ["Mine"])["Mine", "ref"]["status"] == "ok"
    assert {path: path.is_file() and path.read_bytes() for path in root.rglob("*")} == before


def test_signatures_and_encryption(project, add):
    with_context = re.sub(
        r"(const unsigned char \*[sp]k\))", r"const char *ctx, size_t ctxlen, \1", SIGN_C
    )
    detached = """
int crypto_sign_signature(unsigned char *sig, size_t *siglen, unsigned char *m, size_t mlen, unsigned char *sk)
{ *sig = tag(m, mlen, sk); *siglen = 1; return 0; }
int crypto_sign_verify(unsigned char *sig, size_t siglen, unsigned char *m, size_t mlen, unsigned char *pk)
{ return *sig != tag(m, mlen, pk); }
"""
    sources = {
        "Fixed": SIGN_COMMON + re.sub(r"size_t \*?siglen, |\*siglen = 1;", "", detached),
        "Plain": SIGN_C,
        "Context": with_context,
        "Detached": SIGN_COMMON + detached,
        "Cipher": SIGN_C.replace("crypto_sign", "crypto_encrypt"),
    }
    for name, code in sources.items():
        add(lay_out(project, name, {"api.h": SIGN_API, "scheme.c": code}), name)

    assert (project.path / "sigs/Detached.yaml").is_file()
    assert (project.path / "kems/Cipher.yaml").is_file()
    assert manifest(project, "Cipher")["kind"] == "encryption"
    assert [row["status"] for row in gate(project, sources).values()] == ["ok"] * 5


def test_randomness_and_libraries(project, add):
    def calling(statement, declaration):
        return f"{declaration}\n" + KEM_C.replace(
            "    randombytes(sk", f"    {statement}\n    randombytes(sk"
        )

    more = "void seedexpander(void) {}\nvoid randombytes_init(void) {}\n"
    base = kem() | {"rng.c": RNG_C + more, "toy.rsp": known_answers()}
    changes = {
        "Expands": {"kem.c": calling("seedexpander();", "void seedexpander(void);")},
        "Seeds": {"kem.c": calling("randombytes_init();", "void randombytes_init(void);")},
        "System": {"kem.c": "#include <unistd.h>\n" + KEM_C.replace("randombytes", "getentropy")},
        "Renamed": {"rng.h": "#define randombytes toy_randombytes\n" + RNG_H},
        "Gmp": {"kem.c": calling("mpz_t z; mpz_init(z); mpz_clear(z);", "#include <gmp.h>")},
    }
    for name, changed in changes.items():
        add(lay_out(project, name, base | changed), name)

    rows = gate(project, changes)
    assert [row["status"] for row in rows.values()] == ["ok"] * 5
    answered = {scheme for (scheme, _), row in rows.items() if "known answer" in row["checks"]}
    assert answered == {"Expands", "Renamed", "Gmp"}
    assert "uses its own randomness" in manifest(project, "Seeds")["note"]


def test_sets_that_need_different_files(project, add):
    split = kem(64) | {
        "mask.c": "void inner(void);\n" + MASK_C.replace("{\n", "{ inner();\n"),
        "extra/inner.c": "void inner(void) {}\n",
    }
    add(lay_out(project, "tree", inside("light", kem()) | inside("fire", split)))
    rows = gate(project, ["Mine-light", "Mine-fire"])
    assert [row["status"] for row in rows.values()] == ["ok"] * 2


def test_portable_optimised_code_is_not_called_avx2(project, add):
    files = inside("Reference_Implementation", kem()) | inside("Optimized_Implementation", kem())
    assert "`opt` has no AVX2" in add(lay_out(project, "tree", files))
    assert list(manifest(project, "Mine")["implementations"]) == ["ref", "opt"]


def test_sets_chosen_by_a_header_s_name(project, add):
    api = "#define str(s) #s\n#define xstr(s) str(s)\n#include xstr(sets/set-PARAMS.h)\n"
    sets = {f"sets/set-{size}f.h": kem_sizes(size) for size in (32, 64)}
    printed = add(lay_out(project, "tree", kem() | sets | {"api.h": api + KEM_PROTOTYPES}))
    assert "Mine-64f: public key 64" in printed
