"""run-cases as a module, which its name keeps `import` from loading."""

from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

run_cases = ModuleType("run_cases")
run_cases.__file__ = str(Path(__file__).resolve().parents[1] / "run-cases")
SourceFileLoader(run_cases.__name__, run_cases.__file__).exec_module(run_cases)
