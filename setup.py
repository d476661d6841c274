"""Builds the C++ core, and compiles the Python that runs for each query with mypyc. The rest is in pyproject.toml.

CQG_PLAIN_PYTHON=1 leaves the Python uncompiled, and CQG_SANITIZE=1 builds the core with ASan and UBSan.
"""

import os
from glob import glob

from mypyc.build import mypycify
from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import setup

COMPILED = {
    "check": "*",
    "english": "articles respelling",
    "grammar": "forms match notation operators outline phrasebook realise signatures statements stiffness style "
    "syntax template variety plan/*",
    "graph": "builder draft expressions filters grouping languages names patterns plans question reader rewriting "
    "scoping selection shape subjects superlatives terms tree unequal values wikidata windows",
    "records": "json_text",
    "runtime": "cache features result rows search writer",
}
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

core = Pybind11Extension("cqg._core", sorted(glob("csrc/*.cpp")), depends=glob("csrc/*.h"), cxx_std=17)
if os.environ.get("CQG_SANITIZE"):
    core.extra_compile_args += ["-g", "-O1", "-D_GLIBCXX_ASSERTIONS", *SANITIZERS]
    core.extra_link_args += SANITIZERS
extensions = [core]
if not os.environ.get("CQG_PLAIN_PYTHON"):
    patterns = [f"cqg/{package}/{name}.py" for package, names in COMPILED.items() for name in names.split()]
    modules = sorted(path for pattern in patterns for path in glob(pattern) if "__init__" not in path)
    # The dependencies are not installed while this builds, so their types are unknown.
    options = ["--follow-imports=silent", "--no-site-packages", "--no-warn-unused-ignores"]
    extensions += mypycify([*options, *modules], opt_level="1", debug_level="0", multi_file=True, group_name="_cqg")
    for extension in extensions:  # a newer compiler's warning must not stop an install
        extension.extra_compile_args = [own for own in extension.extra_compile_args if own not in ("-Werror", "/WX")]
ParallelCompile().install()
setup(ext_modules=extensions)
