//! ML-KEM from libcrux: its serialised keys for one use, and its unpacked keys for keeping.
//! Neither interface checks a key, so this calls the validation that its manual asks for.

include!("library.rs");
include!("common.rs");

/// The unpacked interface has no dispatch: each platform has its own types.
enum Unpacked<Avx2, Portable> {
    Avx2(Avx2),
    Portable(Portable),
}

impl<Avx2: Default, Portable: Default> Unpacked<Avx2, Portable> {
    fn empty(key: &mut MaybeUninit<Self>) -> &mut Self {
        if simd256_support() {
            key.write(Self::Avx2(Avx2::default()))
        } else {
            key.write(Self::Portable(Portable::default()))
        }
    }
}

macro_rules! parameter_set {
    ($prefix:literal, $set:ident, $public:ident, $secret:ident, $ciphertext:ident,
     $unpacked_public:ident, $unpacked_pair:ident) => {
        mod $set {
            use super::*;
            use libcrux_ml_kem::$set::{self as set, avx2, portable};

            type PublicBytes = [u8; set::$public::len()];
            type SecretBytes = [u8; set::$secret::len()];
            type Ciphertext = [u8; set::$ciphertext::len()];
            type PublicKey =
                Unpacked<avx2::unpacked::$unpacked_public, portable::unpacked::$unpacked_public>;
            type SecretKey =
                Unpacked<avx2::unpacked::$unpacked_pair, portable::unpacked::$unpacked_pair>;

            export_common!($prefix);

            #[unsafe(export_name = concat!($prefix, "keygen"))]
            extern "C" fn keygen(
                public: &mut PublicBytes,
                secret: &mut SecretBytes,
                seed: &[u8; 64],
            ) -> c_int {
                let pair = set::generate_key_pair(*seed);
                *public = *pair.pk();
                *secret = *pair.sk();
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "encaps"))]
            extern "C" fn encaps(
                ciphertext: &mut Ciphertext,
                secret: &mut [u8; 32],
                bytes: &PublicBytes,
                coins: &[u8; 32],
            ) -> c_int {
                let key = bytes.into();
                if !set::validate_public_key(&key) {
                    return FAILURE;
                }
                let (sealed, shared) = set::encapsulate(&key, *coins);
                (*ciphertext, *secret) = (sealed.into(), shared);
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "decaps"))]
            extern "C" fn decaps(
                secret: &mut [u8; 32],
                ciphertext: &Ciphertext,
                bytes: &SecretBytes,
            ) -> c_int {
                let (key, ciphertext) = (bytes.into(), ciphertext.into());
                if !set::validate_private_key(&key, &ciphertext) {
                    return FAILURE;
                }
                *secret = set::decapsulate(&key, &ciphertext);
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "load_public_key"))]
            extern "C" fn load_public_key(
                key: &mut MaybeUninit<PublicKey>,
                bytes: &PublicBytes,
            ) -> c_int {
                let packed = bytes.into();
                match Unpacked::empty(key) {
                    Unpacked::Avx2(key) if avx2::validate_public_key(&packed) => {
                        avx2::unpacked::unpacked_public_key(&packed, key)
                    }
                    Unpacked::Portable(key) if portable::validate_public_key(&packed) => {
                        portable::unpacked::unpacked_public_key(&packed, key)
                    }
                    _ => return FAILURE,
                }
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "load_secret_key"))]
            extern "C" fn load_secret_key(
                key: &mut MaybeUninit<SecretKey>,
                bytes: &SecretBytes,
            ) -> c_int {
                let packed = bytes.into();
                match Unpacked::empty(key) {
                    Unpacked::Avx2(key) if avx2::validate_private_key_only(&packed) => {
                        avx2::unpacked::key_pair_from_private_mut(&packed, key)
                    }
                    Unpacked::Portable(key) if portable::validate_private_key_only(&packed) => {
                        portable::unpacked::key_pair_from_private_mut(&packed, key)
                    }
                    _ => return FAILURE,
                }
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "encaps_loaded"))]
            extern "C" fn encaps_loaded(
                ciphertext: &mut Ciphertext,
                secret: &mut [u8; 32],
                key: &PublicKey,
                coins: &[u8; 32],
            ) -> c_int {
                let (sealed, shared) = match key {
                    Unpacked::Avx2(key) => avx2::unpacked::encapsulate(key, *coins),
                    Unpacked::Portable(key) => portable::unpacked::encapsulate(key, *coins),
                };
                (*ciphertext, *secret) = (sealed.into(), shared);
                SUCCESS
            }

            #[unsafe(export_name = concat!($prefix, "decaps_loaded"))]
            extern "C" fn decaps_loaded(
                secret: &mut [u8; 32],
                ciphertext: &Ciphertext,
                key: &SecretKey,
            ) -> c_int {
                let ciphertext = ciphertext.into();
                *secret = match key {
                    Unpacked::Avx2(key) => avx2::unpacked::decapsulate(key, &ciphertext),
                    Unpacked::Portable(key) => portable::unpacked::decapsulate(key, &ciphertext),
                };
                SUCCESS
            }
        }
    };
}

parameter_set! {
    "glue_ml_kem_512_", mlkem512, MlKem512PublicKey, MlKem512PrivateKey, MlKem512Ciphertext,
    MlKem512PublicKeyUnpacked, MlKem512KeyPairUnpacked
}
parameter_set! {
    "glue_ml_kem_768_", mlkem768, MlKem768PublicKey, MlKem768PrivateKey, MlKem768Ciphertext,
    MlKem768PublicKeyUnpacked, MlKem768KeyPairUnpacked
}
parameter_set! {
    "glue_ml_kem_1024_", mlkem1024, MlKem1024PublicKey, MlKem1024PrivateKey, MlKem1024Ciphertext,
    MlKem1024PublicKeyUnpacked, MlKem1024KeyPairUnpacked
}
