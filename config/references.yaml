# What papers cite.
# By a manifest's `specification`, up to its first comma.
specifications:
  FIPS 186-5: NIST, “Digital Signature Standard (DSS)”, FIPS 186-5, 2023
  FIPS 203: NIST, “Module-Lattice-Based Key-Encapsulation Mechanism Standard”, FIPS 203, 2024
  FIPS 204: NIST, “Module-Lattice-Based Digital Signature Standard”, FIPS 204, 2024
  FIPS 205: NIST, “Stateless Hash-Based Digital Signature Standard”, FIPS 205, 2024
  RFC 7748: A. Langley, M. Hamburg and S. Turner, “Elliptic Curves for Security”, RFC 7748, 2016
  RFC 8017: >-
    K. Moriarty, B. Kaliski, J. Jonsson and A. Rusch, “PKCS #1: RSA Cryptography Specifications
    Version 2.2”, RFC 8017, 2016
  RFC 9846: &tls E. Rescorla, “The Transport Layer Security (TLS) Protocol Version 1.3”, RFC 9846, 2026
  NIST SP 800-56A: >-
    NIST, “Recommendation for Pair-Wise Key-Establishment Schemes Using Discrete Logarithm
    Cryptography”, SP 800-56A, revision 3, 2018
# Otherwise by its `family`. The manifest's `specification` follows, and gives the version.
families:
  AIMer: The AIMer team, “The AIMer Signature Scheme”
  BIKE: "N. Aragon et al., “BIKE: Bit Flipping Key Encapsulation”"
  Classic McEliece: "D. J. Bernstein et al., “Classic McEliece: Conservative Code-Based Cryptography”"
  FAEST: "C. Baum et al., “FAEST: Algorithm Specifications”"
  Falcon: "P.-A. Fouque et al., “Falcon: Fast-Fourier Lattice-Based Compact Signatures over NTRU”"
  FN-DSA: T. Pornin, “rust-fn-dsa”, github.com/pornin/rust-fn-dsa
  FrodoKEM: "E. Alkim et al., “FrodoKEM: Learning With Errors Key Encapsulation”"
  HAETAE: "J. H. Cheon et al., “HAETAE: Shorter Lattice-Based Fiat-Shamir Signatures”"
  HQC: &hqc C. Aguilar Melchor et al., “Hamming Quasi-Cyclic (HQC)”
  HQC-RMRS: *hqc
  Kyber: "R. Avanzi et al., “CRYSTALS-Kyber: Algorithm Specifications and Supporting Documentation”"
  LEDAcrypt: "M. Baldi et al., “LEDAcrypt: Low-Density Parity-Check Code-Based Cryptographic Systems”"
  MAYO: W. Beullens et al., “MAYO”
  NewHope: "E. Alkim et al., “NewHope: Algorithm Specifications and Supporting Documentation”"
  NTRU: "C. Chen et al., “NTRU: Algorithm Specifications and Supporting Documentation”"
  NTRU+: "J. Kim and J. H. Park, “NTRU+: Compact Construction of NTRU Using Simple Encoding Method”"
  NTRU LPRime: &prime D. J. Bernstein et al., “NTRU Prime”
  Streamlined NTRU Prime: *prime
  Saber: "J.-P. D'Anvers et al., “SABER: Mod-LWR Based KEM”"
  SIKE: D. Jao et al., “Supersingular Isogeny Key Encapsulation”
  SMAUG-T: "J. H. Cheon et al., “SMAUG-T: The Key Exchange Algorithm Based on Module-LWE and Module-LWR”"
  SPHINCS+: J.-P. Aumasson et al., “SPHINCS+”
  Three Bears: M. Hamburg, “ThreeBears”
  UOV: "W. Beullens et al., “UOV: Unbalanced Oil and Vinegar”"
  X-Wing: "D. Connolly, P. Schwabe and B. Westerbaan, “X-Wing: General-Purpose Hybrid Post-Quantum KEM”"
# By a word in the name of an implementation.
code:
  PQClean: >-
    M. J. Kannwischer, P. Schwabe, D. Stebila and T. Wiggers, “Improving Software Quality in
    Cryptography Standardization Projects”, IEEE EuroS&P Workshops, 2022
  liboqs: >-
    D. Stebila and M. Mosca, “Post-Quantum Key Exchange for the Internet and the Open Quantum Safe
    Project”, SAC 2016
  mlkem-native: The Post-Quantum Cryptography Alliance, “mlkem-native”, github.com/pq-code-package/mlkem-native
  AWS-LC: Amazon Web Services, “AWS-LC”, github.com/aws/aws-lc
  BoringSSL: Google, “BoringSSL”, boringssl.googlesource.com/boringssl
  OpenSSL: The OpenSSL Project, “OpenSSL”, openssl-library.org
  wolfSSL: wolfSSL Inc., “wolfSSL”, github.com/wolfSSL/wolfssl
  rustls: The rustls developers, “rustls”, github.com/rustls/rustls
  libcrux: Cryspen, “libcrux”, github.com/cryspen/libcrux
  RustCrypto: The RustCrypto developers, “RustCrypto”, github.com/RustCrypto
methods:
  bootstrap: B. Efron and R. J. Tibshirani, “An Introduction to the Bootstrap”, Chapman & Hall, 1993
  holm: >-
    S. Holm, “A Simple Sequentially Rejective Multiple Test Procedure”, Scandinavian Journal of
    Statistics 6(2), 1979
  memcheck: >-
    J. Seward and N. Nethercote, “Using Valgrind to Detect Undefined Value Errors with
    Bit-Precision”, USENIX Annual Technical Conference, 2005
  qemu: >-
    F. Bellard, “QEMU, a Fast and Portable Dynamic Translator”, USENIX Annual Technical Conference,
    FREENIX Track, 2005
  tls: *tls
  tls-hybrids: >-
    K. Kwiatkowski, P. Kampanakis, B. Westerbaan and D. Stebila, “Post-Quantum Traditional (PQ/T)
    Hybrid Key Agreement Mechanisms for TLS 1.3”, RFC 10024, 2026
  tls12-frozen: R. Salz and N. Aviram, “TLS 1.2 is in Feature Freeze”, RFC 9851, 2026
  tls12-hybrid: >-
    M. Campagna and E. Crockett, “Hybrid Post-Quantum Key Encapsulation Methods (PQ KEM) for
    Transport Layer Security 1.2 (TLS)”, draft-campagna-tls-bike-sike-hybrid, expired
  initial-window: >-
    J. Chu, N. Dukkipati, Y. Cheng and M. Mathis, “Increasing TCP's Initial Window”, RFC 6928, 2013
# By the `author` in config/published, or the words before the comma in a claim's `published`.
publications:
  Neuwirth: >-
    L. Neuwirth, “Where Does SIMD Help Post-Quantum Cryptography? A Micro-Architectural
    Study of ML-KEM on x86 AVX2”, Table 1
  Drucker and Gueron: N. Drucker and S. Gueron, “Observations on the performance of PQ KEMs”, 2019
  Kwon et al.: >-
    H. Kwon, M. Sim, G. Song, M. Lee and H. Seo, “Evaluating KpqC Algorithm Submissions: Balanced
    and Clean Benchmarking Approach”, 2023
  Zakrajsek: >-
    S. Zakrajsek, “Performance Analysis of NIST Round 2 Post-Quantum Cryptography Public-key
    Encryption and Key-establishment Algorithms on ARMv8 IoT Devices using SUPERCOP”, St. Cloud
    State University, 2020
