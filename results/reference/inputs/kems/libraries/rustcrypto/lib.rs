//! ML-KEM from RustCrypto. It prefers a seed as the secret key: the expanded form is public but
//! deprecated.
#![allow(deprecated)]

include!("library.rs");
include!("common.rs");

use ml_kem::{Decapsulate, Encapsulate, ExpandedKeyEncoding, Key, KeyExport, Seed, SharedKey};

// The crate keeps its test for AVX2 private, so this makes the same one.
cpufeatures::new!(has_avx2, "avx2");

fn chosen_code() -> &'static CStr {
    match (has_avx2::get(), keccak_backend()) {
        (true, "Avx512Backend") => c"AVX2, with AVX-512 Keccak",
        (true, "Avx2Backend") => c"AVX2",
        (true, _) => c"AVX2, with portable Keccak",
        (false, _) => c"portable fallback",
    }
}

macro_rules! parameter_set {
    ($prefix:literal, $module:ident) => {
        mod $module {
            use super::*;
            use ml_kem::$module::{
                Ciphertext, DecapsulationKey as SecretKey, EncapsulationKey as PublicKey,
                ExpandedDecapsulationKey as SecretBytes,
            };

            export_common!($prefix);

            #[unsafe(export_name = concat!($prefix, "keygen"))]
            extern "C" fn keygen(
                public: &mut Key<PublicKey>,
                secret: &mut SecretBytes,
                seed: &Seed,
            ) -> c_int {
                let key = SecretKey::from_seed(*seed);
                *public = key.encapsulation_key().to_bytes();
                *secret = key.to_expanded_bytes();
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "load_public_key"))]
            extern "C" fn load_public_key(
                key: &mut MaybeUninit<PublicKey>,
                bytes: &Key<PublicKey>,
            ) -> c_int {
                let Ok(loaded) = PublicKey::new(bytes) else {
                    return FAILURE;
                };
                key.write(loaded);
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "load_secret_key"))]
            extern "C" fn load_secret_key(
                key: &mut MaybeUninit<SecretKey>,
                bytes: &SecretBytes,
            ) -> c_int {
                let Ok(loaded) = SecretKey::from_expanded_bytes(bytes) else {
                    return FAILURE;
                };
                key.write(loaded);
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "encaps_loaded"))]
            extern "C" fn encaps_loaded(
                ciphertext: &mut Ciphertext,
                secret: &mut SharedKey,
                key: &PublicKey,
                coins: &[u8; 32],
            ) -> c_int {
                (*ciphertext, *secret) = key.encapsulate_with_rng(&mut Coins(coins));
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "decaps_loaded"))]
            extern "C" fn decaps_loaded(
                secret: &mut SharedKey,
                ciphertext: &Ciphertext,
                key: &SecretKey,
            ) -> c_int {
                *secret = key.decapsulate(ciphertext);
                SUCCESS
            }
        }
    };
}

parameter_set!("glue_ml_kem_512_", ml_kem_512);
parameter_set!("glue_ml_kem_768_", ml_kem_768);
parameter_set!("glue_ml_kem_1024_", ml_kem_1024);
