import subprocess

from pqcycles.runner.sections import section_sizes


def test_our_files_are_not_counted_and_a_namesake_of_the_schemes_is(tmp_path):
    def table(name, size):
        return f"__attribute__((used)) static const char {name}[{size}] = {{1}};\n"

    files = {
        "scheme/inner.c": table("theirs", 10_000),
        "adapter.c": table("ours", 20_000) + "const char pqc_scheme[40000] = {1};",
        "inner.c": table("ours", 80_000),
    }
    (tmp_path / "scheme").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    subprocess.run(["cc", "-shared", "-fPIC", *files, "-o", "build.so"], cwd=tmp_path, check=True)
    assert 10_000 <= section_sizes(tmp_path / "build.so", has_inner=True).code_bytes < 11_000

    whole = (tmp_path / "build.so").read_bytes()
    for damaged in (b"", b"text", whole[:40], whole[:-100]):
        (tmp_path / "build.so").write_bytes(damaged)
        assert section_sizes(tmp_path / "build.so", has_inner=True) is None


def test_a_constant_table_of_pointers_is_not_static_data(tmp_path):
    (tmp_path / "a.c").write_text("char state[5000]; char *const pointers[1000] = {state};")
    subprocess.run(["cc", "-shared", "-fPIC", "a.c", "-o", "build.so"], cwd=tmp_path, check=True)
    sizes = section_sizes(tmp_path / "build.so", has_inner=False)
    assert 8000 <= sizes.code_bytes < 9000 and 5000 <= sizes.static_bytes < 5100
