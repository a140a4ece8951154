// The part of library.h that every Rust wrapper defines in the same way. A wrapper takes a buffer
// as a reference to an array of the standard's size, which C passes as a pointer.

use std::ffi::{CStr, c_char, c_int};
use std::mem::MaybeUninit;

const SUCCESS: c_int = 0;
const FAILURE: c_int = -1;

/// Needs the types `PublicKey` and `SecretKey` of the loaded keys, and `chosen_code`, in scope.
macro_rules! export_common {
    ($prefix:literal) => {
        const _: () = assert!(align_of::<PublicKey>() <= 64 && align_of::<SecretKey>() <= 64);

        // A wrapper has the version of the crate that it wraps.
        #[unsafe(export_name = concat!($prefix, "version"))]
        extern "C" fn version() -> *const c_char {
            concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
        }

        #[unsafe(export_name = concat!($prefix, "code_path"))]
        extern "C" fn code_path() -> *const c_char {
            chosen_code().as_ptr()
        }

        #[unsafe(export_name = concat!($prefix, "loaded_public_key_bytes"))]
        extern "C" fn loaded_public_key_bytes() -> usize {
            size_of::<PublicKey>()
        }

        #[unsafe(export_name = concat!($prefix, "loaded_secret_key_bytes"))]
        extern "C" fn loaded_secret_key_bytes() -> usize {
            size_of::<SecretKey>()
        }

        #[unsafe(export_name = concat!($prefix, "release_public_key"))]
        extern "C" fn release_public_key(key: *mut PublicKey) {
            // SAFETY: the caller releases only a key that it has loaded, and only once.
            unsafe { key.drop_in_place() }
        }

        #[unsafe(export_name = concat!($prefix, "release_secret_key"))]
        extern "C" fn release_secret_key(key: *mut SecretKey) {
            // SAFETY: as above.
            unsafe { key.drop_in_place() }
        }
    };
}
