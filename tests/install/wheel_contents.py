"""Run by `.ci/install` where only the wheel is installed: every module must import, and no data file be missing."""

import ast
import importlib
import importlib.util
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

checkout = Path(sys.argv[1])
installed = {Path(path) for path in files("hewal") or () if path.parts[0] not in ("..", "bin")}
assert {path.parts[0] for path in installed if not path.parts[0].endswith(".dist-info")} == {"hewal"}

parts = {path.parts[1] for path in installed if path.parts[0] == "hewal"}
listing = subprocess.run(["git", "ls-files", "-z", *parts], cwd=checkout, capture_output=True, text=True, check=True)
tracked = {Path("hewal", name) for name in listing.stdout.split("\0") if name}
assert tracked and tracked <= installed, f"The wheel lacks {sorted(map(str, tracked - installed))}"

for path in sorted(tracked):
    if path.suffix == ".py" and path.stem != "__main__" and "neural" not in path.parts:  # an extra
        module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        assert not Path(module.__file__).is_relative_to(checkout), module
        # Commands import their libraries late, so a missing one would show only when that command runs.
        for node in ast.walk(ast.parse((checkout / path.relative_to("hewal")).read_bytes())):
            names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            for name in {name.partition(".")[0] for name in names} - {"distributed"}:  # the `dask` extra
                assert importlib.util.find_spec(name), f"{path} needs {name}"
