// What the wrappers of RustCrypto's ML-KEM and ML-DSA share.

use std::convert::Infallible;

/// A generator that gives out the harness's coins, so that the public interface can be seeded.
struct Coins<'a>(&'a [u8; 32]);

impl rand_core::TryRng for Coins<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand_core::utils::next_word_via_fill(self)
    }

    /// Panics unless the library draws all of the coins at once.
    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        out.copy_from_slice(self.0);
        Ok(())
    }
}

impl rand_core::TryCryptoRng for Coins<'_> {}

/// The name of the backend that the keccak crate chooses, such as `Avx2Backend`. The types
/// themselves are private.
fn keccak_backend() -> &'static str {
    struct Ask<'a>(&'a mut &'static str);

    impl keccak::BackendClosure for Ask<'_> {
        fn call_once<B: keccak::Backend>(self) {
            *self.0 = std::any::type_name::<B>();
        }
    }

    let mut path = "";
    keccak::Keccak::new().with_backend(Ask(&mut path));
    path.rsplit_once("::").map_or(path, |(_, name)| name)
}
