"""A manifest: one family of schemes, where its source is, and how it is compiled."""

from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from pqcycles.model.names import match_all, unknown
from pqcycles.model.project import Build
from pqcycles.model.public import Public
from pqcycles.model.source import Source
from pqcycles.model.typed import Typed
from pqcycles.model.values import CName, Flags, Integer, Name, Names, Sha256, Texts, one_of

Kind = Literal["kem", "signature", "encryption", "function"]
Standing = Literal[
    "standard", "candidate", "not selected", "superseded", "withdrawn", "broken", "unknown"
]
NOT_PURSUED = ("not selected", "superseded", "withdrawn")
Generator = Literal["ctr-drbg", "shake256", "shake256-0"]
Rejection = Annotated[str, Field(pattern="^[0-9a-f]{8}(-[0-9a-f]{8}){0,15}$")]
Security = Literal["IND-CCA", "IND-CPA", "EUF-CMA", "SUF-CMA", "unknown"]

# A `function` has only inner operations.
OPERATIONS: dict[Kind, tuple[str, str, str]] = {
    "kem": ("keygen", "encaps", "decaps"),
    "signature": ("keygen", "sign", "verify"),
    "encryption": ("keygen", "encrypt", "decrypt"),
}
WITH_SECRETS = {
    kind: names[: 2 if kind == "signature" else 3] for kind, names in OPERATIONS.items()
}
END_TO_END = frozenset(name for names in OPERATIONS.values() for name in names)
# For each operation that reads a key: the operation that loads that key, and the one that uses it.
WITH_LOADED_KEY = {
    name: (f"load_{key}_key", f"{name}_loaded")
    for key, names in (("public", "encaps verify encrypt"), ("secret", "decaps sign decrypt"))
    for name in names.split()
}
LOADED = frozenset(name for names in WITH_LOADED_KEY.values() for name in names)
ON_EXCHANGES = END_TO_END | LOADED  # their inputs are keys, ciphertexts and signatures


class Api(Typed):
    """Names that differ from the NIST API's. `prefix` is not added to these."""

    keygen: CName | None = None
    seal: CName | None = None
    """The function that encapsulates, signs or encrypts."""
    open: CName | None = None
    """The function that decapsulates, verifies or decrypts."""
    public_key_bytes: str | None = None
    secret_key_bytes: str | None = None
    sealed_bytes: str | None = None
    """The size of a ciphertext or signature."""
    secret_bytes: str | None = None
    version: CName | None = None
    """A function that returns the library's version as a string."""
    code_path: CName | None = None
    """A function that returns the name of the code that the library chose at run time."""


class Implementation(Typed):
    """One implementation. Paths are within the source, and may contain * and {placeholders}."""

    name: str
    symmetric: str = "its own"
    """Where its Keccak, AES and SHA-2 code comes from."""
    source: Source | None = None
    """Defaults to the family's source."""
    build: Build | None = None
    """How to build the project with its own system. Its archives are linked with the rest."""
    files: Texts = []
    exclude: Texts = []
    includes: Texts = []
    glue: Texts = []
    """Files beside the manifest. They are on the include path, and .c files are compiled."""
    generated: dict[str, str] = {}
    """More files like `glue`, given as a name and its text."""
    headers: Texts = ["api.h"]
    prefix: CName = ""
    api: Api = Api()
    defines: Texts = []
    flags: Flags = []
    """Flags that the code needs in order to compile, such as -mavx2."""
    own_flags: Flags | None = None
    """Its authors' flags for speed, such as -O2 -march=native."""
    init: CName | None = None
    """A function without arguments that must run first, such as one that detects the processor."""
    libraries: Names = []
    architecture: Name | None = None
    requires: Names = []
    """Processor features, as /proc/cpuinfo names them."""
    own_outputs: bool = False
    """Whether its keys differ from other implementations' for the same random bytes."""
    checksum_small: str | None = None
    """SUPERCOP's `checksumsmall` file within the source, which its outputs must reproduce."""
    has_inner: bool = True
    """Whether the family's file of inner operations compiles against it."""
    lacks: Names = []
    """The inner operations that it has no function for."""
    loaded_keys: bool = False
    """Whether it has the functions that load a key once and then use it."""
    seed_only: bool = False
    """Whether its public interface takes only a seed as the secret key."""
    public: Annotated[list[Public], Field(max_length=64)] | None = None
    """What is public by design, for `constant_time`. An empty list declares that nothing is."""

    @model_validator(mode="after")
    def _has_code(self) -> Self:
        if not (self.files or self.build or self.libraries):
            raise ValueError("it has no code. Give `files`, `build` or `libraries`.")
        return self

    def for_kind(self, kind: Kind) -> Self:
        """Only a scheme has an api.h by default."""
        if kind != "function":
            return self
        if self.loaded_keys or self.checksum_small or not self.has_inner:
            raise ValueError(
                "`loaded_keys`, `checksum_small` and `has_inner` are for schemes. Remove them."
            )
        is_given = "headers" in self.model_fields_set
        return self if is_given else self.model_copy(update={"headers": []})


class InvalidKey(Typed):
    """How to make a valid key invalid."""

    key: Literal["public", "secret"]
    offset: Annotated[Integer, Field(ge=-(2**31), lt=2**31)]
    """In bytes. A negative offset counts from the end."""
    set_bits: Annotated[str, Field(pattern="^([0-9a-fA-F]{2}){1,8}$")]
    """Up to eight bytes in hexadecimal, which are combined with the key's by OR."""


class OptionalChecks(Typed):
    """Checks that implementations make or leave out. The gate finds out which."""

    invalid_keys: Annotated[dict[Name, InvalidKey], Field(max_length=16)] = {}
    """By the name of the check that rejects each."""
    key_pair_test: bool = False
    """Whether key generation is cheap enough for its cost to show a test of the new pair."""


class Inner(Typed):
    """Operations inside the scheme, exposed by a C file beside the manifest."""

    file: str
    operations: Annotated[Names, Field(min_length=1)]


def operations_of(kind: Kind, inner: Inner | None) -> list[str]:
    return [*(inner.operations if inner else []), *OPERATIONS.get(kind, ())]


def loaded_operations(kind: Kind) -> list[str]:
    uses = [WITH_LOADED_KEY[name][1] for name in OPERATIONS.get(kind, ())[1:]]
    return ["load_public_key", "load_secret_key", *uses]


def _matched(names: list[str], kind: Kind, inner: Inner | None) -> list[str]:
    return match_all("operation", names, operations_of(kind, inner) + loaded_operations(kind))


class ParameterSet(Typed):
    level: Annotated[Integer, Field(ge=0, le=5)] | None = None
    """The NIST security category."""
    security: Annotated[Security, one_of("security notion", Security)] | None = None
    standing: Annotated[Standing, one_of("standing", Standing)] | None = None
    """Defaults to the family's."""
    known_answer: Sha256 | None = None
    """The SHA-256 of the first record of its NIST known-answer file."""
    known_answer_file: str | None = None
    """A .rsp file within the source."""
    known_rejection: Rejection | None = None
    """Its answers to tampered ciphertexts, as `pqcycles gate` records them for a trusted build."""
    same_as: Name | None = None
    """A scheme whose outputs this one must reproduce. It also supplies the level and standing."""
    lacks: Names = []
    """The implementations that the source does not have for this set."""
    varies: Names | None = None
    """Defaults to the family's."""
    placeholders: dict[str, str] = {}


class Manifest(Typed):
    """A family of schemes."""

    family: str
    kind: Annotated[Kind, one_of("kind", Kind)]
    specification: str = "unknown"
    mathematics: str = "unknown"
    standing: Annotated[Standing, one_of("standing", Standing)] = "unknown"
    standing_source: str = "unknown"
    """The standard, announcement or paper that gives it that standing."""
    security: Annotated[Security, one_of("security notion", Security)] = "unknown"
    licence: str = "unknown"
    note: str = ""
    """What a reader should know about its timings."""
    missing_vector_code: str = ""
    """Where its authors publish vector code, if this manifest has none."""
    known_answer_generator: Annotated[Generator, one_of("generator", Generator)] = "ctr-drbg"
    """The known answers' random generator: NIST's, or SHAKE256 of the seed and a byte 1 or 0."""
    same_as: Name | None = None
    """The `same_as` of its only parameter set."""
    source: Source
    inner: Inner | None = None
    optional_checks: OptionalChecks | None = None
    varies: Names | None = None
    """The operations whose cost varies by design. An empty list declares that none does."""
    implementations: Annotated[dict[Name, Implementation], Field(min_length=1)]
    sets: Annotated[dict[Name, ParameterSet], Field(min_length=1)]

    def for_set(self, name: str) -> Self:
        """With that set's own facts in place of the family's."""
        own = self.sets[name]
        varies = self.varies if own.varies is None else _matched(own.varies, self.kind, self.inner)
        return self.model_copy(update={"standing": own.standing or self.standing, "varies": varies})

    @model_validator(mode="after")
    def _one_same_as(self) -> Self:
        if self.same_as and (len(self.sets) > 1 or any(s.same_as for s in self.sets.values())):
            raise ValueError(
                "`same_as` at the top level is for a manifest with one set that has no `same_as`. "
                "Give it under each set instead."
            )
        return self

    @model_validator(mode="after")
    def _public_operations(self) -> Self:
        for implementation in self.implementations.values():
            for name in (name for own in implementation.public or [] for name in own.operations):
                if name not in (known := WITH_SECRETS.get(self.kind, ())):
                    raise ValueError(f"public: {unknown('operation', name, known)}")
        return self

    @model_validator(mode="after")
    def _only_inner_operations(self) -> Self:
        if self.kind != "function":
            return self
        if not self.inner:
            raise ValueError("`inner` is missing. A function has no other operations.")
        if taken := sorted(ON_EXCHANGES.intersection(self.inner.operations)):
            raise ValueError(f"inner: `{taken[0]}` is an operation of schemes. Rename it.")
        keys = (
            "same_as",
            "optional_checks",
            "known_answer",
            "known_answer_file",
            "known_rejection",
        )
        for key in keys:
            if any(getattr(own, key, None) for own in (self, *self.sets.values())):
                raise ValueError(
                    f"`{key}` is for schemes. Check a function's answers in pqc_check_inner."
                )
        return self

    @field_validator("implementations")
    @classmethod
    def _of_this_kind(
        cls, codes: dict[str, Implementation], info: ValidationInfo
    ) -> dict[str, Implementation]:
        return {name: code.for_kind(info.data.get("kind", "kem")) for name, code in codes.items()}

    @field_validator("varies")
    @classmethod
    def _own_operations(cls, names: list[str] | None, info: ValidationInfo) -> list[str] | None:
        # An invalid `kind` or `inner` is reported by its own field.
        if names is None or not {"kind", "inner"} <= info.data.keys():
            return names
        return _matched(names, info.data["kind"], info.data["inner"])
