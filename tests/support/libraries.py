"""The toy scheme as projects with their own build systems."""

CMAKE = """
cmake_minimum_required(VERSION 3.20)
project(toy C CXX)
file(WRITE ${CMAKE_BINARY_DIR}/made/generated.h "#include \\"api.h\\"\\n")
add_library(toy STATIC toy.c more.cc)
target_compile_definitions(toy PRIVATE ${FAULT})
"""
MAKEFILE = """
ifneq ($(firstword $(MAKEFILE_LIST)),Makefile)
$(error another makefile came first)
endif
libtoy.a: toy.c
\tgcc -O2 -fno-strict-aliasing $(MORE) -c toy.c
\tar rcs $@ toy.o
"""
CARGO = """
[package]
name = "toy"
version = "0.0.0"
edition = "2021"
[lib]
path = "lib.rs"
crate-type = ["staticlib"]
[dependencies]
cfg-if = "=1.0.0"
"""
RUST = """
extern "C" { fn randombytes(out: *mut u8, bytes: usize) -> i32; }
type Block = [u8; 32];
fn mask(a: &Block, b: &Block) -> Block { std::array::from_fn(|i| a[i] ^ b[i]) }
cfg_if::cfg_if! { if #[cfg(unix)] { const OK: i32 = 0; } }
#[no_mangle] pub unsafe extern "C" fn crypto_kem_keypair(pk: &mut Block, sk: &mut Block) -> i32 {
    randombytes(sk.as_mut_ptr(), 32); *pk = *sk; OK }
#[no_mangle] pub unsafe extern "C" fn crypto_kem_enc(ct: &mut Block, ss: &mut Block, pk: &Block) -> i32 {
    randombytes(ss.as_mut_ptr(), 32); *ct = mask(ss, pk); OK }
#[no_mangle] pub extern "C" fn crypto_kem_dec(ss: &mut Block, ct: &Block, sk: &Block) -> i32 {
    *ss = mask(ct, sk); OK }
"""
CFG_IF = "cfg-if 1.0.0 baf1de4339761588bc0619e3cbc0120ee582ebb74b53b4efbf79117bd2da40fd"
BY_MAKE = {"system": "make", "outputs": "libtoy.a"}
BY_CMAKE = {"system": "cmake", "outputs": "libtoy.a", "includes": "made", "cxx": True}
BY_CARGO = {
    "system": "cargo",
    "outputs": "libtoy.a",
    "glue": ["Cargo.toml", "lib.rs"],
    "crates": "pins/crates.yaml",
}


class Silent:
    def say(self, *_):
        pass


def write_projects(project):
    project.write("toy/CMakeLists.txt", CMAKE)
    project.write("toy/more.cc", "#include <string>\nint more() { return std::string().size(); }\n")
    project.write("toy/Makefile", MAKEFILE)
    project.write("kems/Cargo.toml", CARGO)
    project.write("kems/lib.rs", RUST)
    project.write("kems/pins/crates.yaml", {"crates": [CFG_IF]})
    project.write("config/variants.yaml", {"variants": {"own": {"flags": []}}})
