"""Finds the parameter sets in the archives that a source's own build made."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from pqcycles.add.compilation import Build
from pqcycles.add.compiler import image_compiler, undefined
from pqcycles.add.cpu_features import ALL_FEATURES, flags_for
from pqcycles.add.family import MAX_SETS, Family, Member, natural
from pqcycles.add.interface import find_interface
from pqcycles.add.layout import KEYGEN, Entry, Site, scheme_among
from pqcycles.add.linking import RANDOM_SOURCE, Linked
from pqcycles.add.own_build import ObjectFile, OwnBuild
from pqcycles.add.randomness import Randomness, arrange_randomness
from pqcycles.add.reader import LIBRARIES, Reader
from pqcycles.add.size_macros import identity
from pqcycles.add.tree import Tree, is_auxiliary, is_within, shared_start, words
from pqcycles.model.manifest import Kind
from pqcycles.util.errors import BadInput
from pqcycles.util.grouping import grouped
from pqcycles.util.numbers import listed

_Functions = dict[str, ObjectFile]  # the three symbols, with the object that defines each
_FROM_RUNTIME = re.compile(r"_Z|__cxa_|__gxx_|_Unwind_|_GLOBAL_OFFSET_TABLE_")
_BY_HAND = "Write a manifest by hand."


def archived_family(source: Tree, made: OwnBuild) -> Family:
    found = list(_schemes(made.objects))
    if not found:
        raise BadInput(
            f"none of its archives ({listed(o.archive for o in made.objects)}) "
            "defines a scheme's three functions, such as crypto_kem_keypair, _enc and _dec, with "
            "any prefix. Turn them on with --build-option, or write a manifest by hand."
        )

    def rank(scheme: tuple[Kind, _Functions]) -> tuple[bool, bool, Kind]:
        keygen, home = next(iter(scheme[1].items()))
        return _is_for_tests(home.archive), "crypto_" not in keygen, scheme[0]

    # A KEM comes before the encryption scheme that it is built on.
    best = min(map(rank, found), key=lambda r: (r[:2], r[2] != "kem"))
    # One object may be in several archives.
    distinct = {(*s[1], *_home(s[1]).call.arguments): s for s in found if rank(s) == best}
    chosen = list(distinct.values())
    if len(chosen) > MAX_SETS:
        raise BadInput(f"more than the limit of {MAX_SETS} parameter sets. Build fewer of them.")
    others = [f"{next(iter(s[1]))} in {_home(s[1]).archive}" for s in found if rank(s) != best]
    builds = [_plan(source, made, kind, functions) for kind, functions in chosen]
    labellings = (
        [build.called for build in builds],
        [build.prefix for build in builds],
        [build.site.label.removesuffix(".a") for build in builds],
    )
    labels = next((own for own in labellings if len(set(own)) == len(own)), labellings[-1])
    members = [Member(label, "", {"ref": b}) for label, b in zip(labels, builds, strict=True)]
    members.sort(key=lambda member: natural(member.folder))
    left_out = [f"{listed(others, 3)}: for tests, or of another kind."] if others else []
    return Family(members, left_out)


def _home(functions: _Functions) -> ObjectFile:
    return next(iter(functions.values()))


def _is_for_tests(archive: str) -> bool:
    return is_auxiliary("/".join([*words(archive.replace("lib", " ")), "."]), "")


def _schemes(objects: list[ObjectFile]) -> Iterator[tuple[Kind, _Functions]]:
    for members in grouped(objects, lambda member: member.archive).values():
        homes = {name: member for member in members for name in member.unit.exports}
        for keygen in sorted(homes):
            if named := re.fullmatch(rf"(\w*?)(crypto_\w+_|kem_|sign_)?{KEYGEN}", keygen, re.I):
                alike = [n for n in homes if n.startswith(named[1])]
                scheme = scheme_among([Entry(name, "") for name in alike], [])
                if scheme and scheme[1][0].name == keygen:
                    yield scheme[0], {entry.name: homes[entry.name] for entry in scheme[1]}
                elif not re.search("cpa|pke", keygen, re.I):
                    # A namespace macro may replace all of `crypto_kem_`, as in pq-crystals' code.
                    names = [keygen, f"{named[1]}enc", f"{named[1]}dec"]
                    if homes.keys() >= set(names):
                        yield "kem", {name: homes[name] for name in names}


def _source_of(member: ObjectFile) -> str:
    where = f"{member.name} in {member.archive}"
    if not member.call.arguments:
        raise BadInput(
            f"its build did not compile {where} with $CC, or stripped it. Remove any built files "
            "from the source, and let the project use $CC."
        )
    if any(argument.startswith(("-include", "-imacros")) for argument in member.call.arguments):
        raise BadInput(f"{where} is compiled with -include, which `add` cannot follow. {_BY_HAND}")
    if not member.call.sources:
        raise BadInput(f"{where} has the scheme's functions, but is not written in C. {_BY_HAND}")
    stem = PurePosixPath(member.name).stem
    return min(member.call.sources, key=lambda file: PurePosixPath(file).stem != stem)


def _plan(source: Tree, made: OwnBuild, kind: Kind, functions: _Functions) -> Build:
    home = _home(functions)
    entries = tuple(Entry(name, _source_of(member)) for name, member in functions.items())
    site = Site("", kind, entries, list(made.tree.files), label=PurePosixPath(home.archive).name)
    reader = Reader(made.tree, site)
    reader.defines = home.call.defines
    reader.entry_files = [entry.file for entry in entries]
    reader.search_path = list(dict.fromkeys([site.home, *home.call.includes]))
    interface = find_interface(reader)
    includes, generated = _split_includes(source, made, reader.search_path, interface.unit.files)

    members, warnings = _reached(made.objects, functions)
    linked = Linked({str(number): member.unit for number, member in enumerate(members)})
    randomness = arrange_randomness(linked, interface)
    if randomness.wrapped:  # an object in an archive cannot be compiled again without it
        randomness = Randomness(own="its archives bring their own randombytes")
    libraries, absent = _libraries(made.tree, linked)
    if absent:
        warnings.append(f"no archive defines {listed(sorted(absent))}, so it may not link.")
    flags = {argument for member in members for argument in member.call.arguments}
    features = [name for name in ALL_FEATURES if flags.issuperset(flags_for([name]))]
    if tuned := flags_for(features) + sorted(f for f in flags if f.startswith("-march=")):
        warnings.append(f"`ref` is not portable C: its build uses {' '.join(tuned)}.")
    if "-march=native" in flags:
        warnings.append(
            "-march=native ties it to the host that compiles it. If another host times it, name "
            "that processor in a variant's flags."
        )
    outputs = list(dict.fromkeys(member.archive for member in members))
    stubs = {name: reader.stubs[name] for name in interface.unit.stubs}
    return Build(
        site=site,
        called=identity(reader)[0],
        sizes=interface.sizes,
        includes=includes,
        generated=stubs | randomness.generated | interface.generated,
        headers=interface.headers,
        prefix=interface.prefix,
        api=interface.api,
        defines=reader.defines,
        flags=flags_for(features),
        libraries=libraries,
        requires=features,
        is_x86=bool(features),
        has_avx2="avx2" in features,
        own_randomness=randomness.own,
        notes=interface.notes,
        warnings=warnings,
        problems=Linked({"": interface.unit}).problems + interface.problems,
        project=made.build.model_copy(update={"outputs": outputs, "includes": generated}),
    )


def _split_includes(
    source: Tree, made: OwnBuild, search_path: list[str], headers: list[str]
) -> tuple[list[str], list[str]]:
    """Returns the folders of `headers` in the source, and those in the build's folder."""
    new = [
        header
        for header in headers
        if not (source.folder / header).is_file() or source.text(header) != made.tree.text(header)
    ]
    folders = [f for f in search_path if any(is_within(header, f) for header in headers)]
    generated = [
        folder
        for folder in folders
        if is_within(folder, made.folder) and any(is_within(header, folder) for header in new)
    ]
    if lost := [header for header in new if not any(is_within(header, f) for f in generated)]:
        raise BadInput(
            f"its build writes {listed(lost)} outside the folder that it builds in, where a "
            f"manifest cannot reach it. {_BY_HAND}"
        )
    return (
        [folder or "." for folder in folders if (source.folder / folder).is_dir()],
        [posixpath.relpath(f"/{folder}", f"/{made.folder}") for folder in generated],
    )


def _reached(
    objects: list[ObjectFile], functions: _Functions
) -> tuple[list[ObjectFile], list[str]]:
    """Returns the objects that a linker would take, and a warning for each doubtful choice."""
    home = _home(functions)
    providers: dict[str, list[ObjectFile]] = {}
    for member in objects:
        for name in member.unit.exports:
            providers.setdefault(name, []).append(member)
    taken, archives, warnings = [home], [home.archive], []
    defined = set(home.unit.exports)

    def penalty(member: ObjectFile) -> tuple[int, ...]:
        return (
            [*archives, member.archive].index(member.archive),
            _is_for_tests(member.archive),
            len(set(member.call.defines) ^ set(home.call.defines)),
            -len(shared_start([member.archive, home.archive])),
        )

    for user in taken:  # it grows
        for name in [*functions, *sorted(user.unit.needs & providers.keys())]:
            if name in defined or RANDOM_SOURCE.fullmatch(name):
                continue
            first, *rest = sorted(providers[name], key=penalty)
            if first.archive not in archives:
                if rivals := [m.archive for m in rest if penalty(m)[1] <= penalty(first)[1]]:
                    warnings.append(
                        f"{first.archive} and {listed(rivals, 3)} define {name}; the first is used."
                    )
                archives.append(first.archive)
            taken.append(first)
            defined.update(first.unit.exports)
    return taken, warnings


def _libraries(tree: Tree, linked: Linked) -> tuple[list[str], set[str]]:
    """Returns the image's libraries that it needs, and the symbols that those lack too."""
    absent = {
        name
        for name in linked.needs - linked.exports
        if not (RANDOM_SOURCE.fullmatch(name) or _FROM_RUNTIME.match(name))
    }
    libraries = []
    for tried in (["pthread", "dl"], *([name] for name in LIBRARIES.values())):
        left = undefined(image_compiler(), tree.folder, absent, tried) if absent else absent
        libraries += [name for name in tried if left != absent and name in LIBRARIES.values()]
        absent = left
    return libraries, absent
