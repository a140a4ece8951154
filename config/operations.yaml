# What reports call each operation, as it is written within a sentence.

api:
  keygen: key generation
  encaps: encapsulation
  decaps: decapsulation
  sign: signing
  verify: verification
  encrypt: encryption
  decrypt: decryption
  load_public_key: public-key loading
  load_secret_key: secret-key loading
  encaps_loaded: encapsulation with a loaded key
  decaps_loaded: decapsulation with a loaded key
  sign_loaded: signing with a loaded key
  verify_loaded: verification with a loaded key
  encrypt_loaded: encryption with a loaded key
  decrypt_loaded: decryption with a loaded key

# The label and the meaning. By family, as another scheme may use one of these names for other work.
inner:
  ML-KEM:
    ntt: &ntt [NTT, the number-theoretic transform of one polynomial]
    invntt: &invntt [inverse NTT, the inverse transform]
    basemul: [base multiplication, &product the product of two transformed polynomials]
    frommsg: [message decoding, decoding a message into a polynomial]
    gen_a: [matrix sampling, &matrix sampling the public matrix]
    noise_eta1: [noise with η1, sampling one polynomial of the secret]
    noise_eta2: [noise with η2, sampling one polynomial of the encryption's noise]
    indcpa_keypair: [K-PKE key generation, key generation of the underlying encryption scheme]
    indcpa_enc: [K-PKE encryption, the underlying encryption]
    indcpa_dec: [K-PKE decryption, the underlying decryption]
  TLS:
    client: [client, the client's side of a handshake]
    server: [server, the server's side of a handshake]
  ML-DSA:
    ntt: *ntt
    invntt: *invntt
    pointwise: [pointwise product, *product]
    expand_a: [matrix expansion, *matrix]
