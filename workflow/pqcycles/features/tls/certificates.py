"""Makes a root, an intermediate and a leaf with the toolchain's OpenSSL."""

from pathlib import Path

from pqcycles.build.toolchains.toolchain import Toolchain
from pqcycles.features.tls.cases import Signature

SERVER_NAME = "server.test"
FILES = ("root.der", "intermediate.der", "leaf.der", "key.der")

# Only the extensions that verification needs. Every library reads an ML-DSA key as a seed.
_SETTINGS = f"""
openssl_conf = init
[init]
providers = providers
[providers]
default = built_in
[built_in]
activate = 1
ml-dsa.output_formats = seed-only
[req]
distinguished_name = empty
[empty]
[authority]
basicConstraints = critical, CA:true
keyUsage = critical, keyCertSign
[server]
basicConstraints = critical, CA:false
keyUsage = critical, digitalSignature
extendedKeyUsage = serverAuth
subjectAltName = DNS:{SERVER_NAME}
"""


def make_chain(signature: Signature, toolchain: Toolchain, folder: Path) -> None:
    """The keys serve one job, in its scratch folder. Raises Failure."""
    script = f"""
printf %s '{_SETTINGS}' >settings
export OPENSSL_CONF="$PWD/settings"
issue() {{
    name=$1 subject=$2 extensions=$3; shift 3
    openssl genpkey -algorithm {signature.generating} -out $name.key
    openssl req -x509 -new -key $name.key -subj "/CN=$subject" -extensions $extensions -days 400 \\
        -set_serial 0x0123456789abcdef0123456789abcdef {signature.signing} -out $name.pem "$@"
    openssl x509 -in $name.pem -outform DER -out $name.der
}}
issue root Root authority
issue intermediate Intermediate authority -CA root.pem -CAkey root.key
issue leaf {SERVER_NAME} server -CA intermediate.pem -CAkey intermediate.key
openssl pkcs8 -topk8 -nocrypt -in leaf.key -outform DER -out key.der"""
    folder.mkdir(exist_ok=True)
    files = [folder / name for name in FILES]
    toolchain.make_files(script, {}, files, "the compiler's `openssl` cannot make its certificates")
