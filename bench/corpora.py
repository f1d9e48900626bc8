"""Lays out real source trees, each with its compile_commands.json, from Debian's packages. Needs root or sudo.

  refdex       a clone of this repository: small C, and the only tree with a history
  googletest   small C++ with heavy macros
  llvm         LLVM 22's headers and examples; most headers are reached by no compile command
  gdb          GDB 13, mid-size C++
  openvswitch  Open vSwitch 3.1, mid-size C that is configured by autoconf
  linux-net    the net/ units of Linux 6.1 defconfig and only the headers that they read
  linux        all of Linux 6.1, with commands for defconfig; a few generated headers are missing
"""

import gzip
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent

Command = dict[str, object]


def run(*argv: object, cwd: Path | None = None, check: bool = True) -> str:
    done = subprocess.run([str(a) for a in argv], cwd=cwd, capture_output=True, text=True, errors="replace")
    if check and done.returncode:
        sys.exit(f"{argv[0]} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def install(purpose: str) -> None:
    run(SOURCE / "scripts/install-packages", purpose)


def shipped(package: str, ending: str) -> Path:
    return Path(next(p for p in run("dpkg", "-L", package).splitlines() if p.endswith(ending)))


def unpack(package: str, tree: Path, ending: str = ".tar.xz") -> None:
    tree.mkdir()
    run("tar", "xf", shipped(package, ending), "-C", tree, "--strip-components=1")


def command(directory: Path, source: str, arguments: list[str]) -> Command:
    return {"directory": str(directory), "file": source, "arguments": arguments}


def dry_run(directory: Path, compiler: str, target: str) -> list[Command]:
    """The commands that make would run for a target."""
    commands = {}
    for line in run("make", "-n", "-k", "V=1", target, cwd=directory, check=False).replace("\\\n", " ").splitlines():
        found = re.search(rf"({re.escape(compiler)} .* -c -o .* (\S+\.c))\s*$", re.sub(r"`test -f .*?`", "", line))
        if found and (directory / found[2]).exists():
            commands[found[2]] = command(directory, found[2], shlex.split(found[1]))
    return list(commands.values())


def cmake_commands(tree: Path, *options: str) -> list[Command]:
    run("cmake", "-S", tree, "-B", tree / "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
    commands: list[Command] = json.loads((tree / "build/compile_commands.json").read_text())
    shutil.rmtree(tree / "build")
    for entry in commands:
        Path(str(entry["directory"])).mkdir(parents=True, exist_ok=True)
    return commands


def refdex(tree: Path) -> list[Command]:
    run("git", "clone", SOURCE, tree)
    return [entry for entry in cmake_commands(tree, "-DREFDEX_TESTS=OFF") if Path(str(entry["file"])).exists()]


def googletest(tree: Path) -> list[Command]:
    install("googletest")
    shutil.copytree(shipped("googletest", "src/googletest"), tree)
    return cmake_commands(tree, "-Dgtest_build_tests=ON", "-Dgmock_build_tests=ON")


def llvm(tree: Path) -> list[Command]:
    install("llvm")
    include = Path(run("llvm-config-22", "--includedir").strip())
    for name in ("llvm", "llvm-c"):
        shutil.copytree(include / name, tree / "include" / name)
    shutil.copytree(shipped("llvm-22-examples", "examples/examples"), tree / "examples")
    for packed in list(tree.rglob("*.gz")):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
        packed.unlink()
    sources = sorted(str(p.relative_to(tree)) for p in tree.rglob("*.cpp") if "MCJIT" not in p.parts)
    return [command(tree, s, ["g++", "-std=c++17", "-Iinclude", "-c", s]) for s in sources]


def gdb(tree: Path) -> list[Command]:
    install("gdb")
    unpack("gdb-source", tree)
    run("./configure", "--disable-nls", "--disable-sim", "--disable-gdbserver", "--disable-werror",
        "--without-python", "--without-guile", "--without-debuginfod", "CFLAGS=-O0", "CXXFLAGS=-O0", cwd=tree)
    run("make", "-j2", "MAKEINFO=true", "all-gnulib", "all-bfd", "configure-gdbsupport", "configure-gdb", cwd=tree)
    commands = dry_run(tree / "gdb", "g++", "gdb")
    for built in [*tree.rglob("*.o"), *tree.rglob("*.a")]:
        built.unlink()
    return commands


def openvswitch(tree: Path) -> list[Command]:
    install("openvswitch")
    unpack("openvswitch-source", tree, ".tar.gz")
    if not (tree / "configure").exists():
        run("./boot.sh", cwd=tree)
    run("./configure", "--disable-ssl", "--disable-libcapng", "--disable-dependency-tracking", "CFLAGS=-O0", cwd=tree)
    run("make", "-j2", "--eval=.SECONDEXPANSION:", "--eval=generated: $$(BUILT_SOURCES)", "generated", cwd=tree)
    return dry_run(tree, "gcc", "all-am")


def linux(tree: Path) -> list[Command]:
    install("linux")
    unpack("linux-source-6.1", tree)
    run("make", "CC=clang-22", "defconfig", cwd=tree)
    run("make", "CC=clang-22", "-j2", "prepare", cwd=tree)
    commands = {}
    for line in run("make", "CC=clang-22", "-n", "-k", "V=1", "vmlinux", cwd=tree, check=False).splitlines():
        found = re.search(r"(clang-22 -Wp,-MMD.*? -c -o \S+ (\S+\.c))", line)
        if found and (tree / found[2]).exists():
            # The first match on a line is kbuild's echo of the command, quoted once more.
            commands[found[2]] = command(tree, found[2], shlex.split(found[1].replace("'\\''", "'")))
    return list(commands.values())


def linux_net(tree: Path) -> list[Command]:
    whole = lay_out("linux", tree.parent)
    commands: list[Command] = []
    for entry in json.loads((whole / "compile_commands.json").read_text()):
        if not entry["file"].startswith("net/"):
            continue
        flags = [a for a in entry["arguments"][:-4] if not a.startswith("-Wp,")]
        read = run(*flags, "-w", "-M", entry["file"], cwd=whole, check=False).replace("\\\n", " ").split()[1:]
        for name in read:
            if not (tree / name).exists():
                (tree / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(whole / name, tree / name)
        if read:
            commands.append({**entry, "directory": str(tree)})
    return commands


CORPORA = {"refdex": refdex, "googletest": googletest, "llvm": llvm, "gdb": gdb, "openvswitch": openvswitch,
           "linux": linux, "linux-net": linux_net}


def lay_out(name: str, parent: Path) -> Path:
    tree = parent / name
    database = tree / "compile_commands.json"
    if not database.exists():
        shutil.rmtree(tree, ignore_errors=True)
        parent.mkdir(parents=True, exist_ok=True)
        database.write_text(json.dumps(CORPORA[name](tree), indent=1))
    return tree
