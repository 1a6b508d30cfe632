"""Imports a business's provider, afresh for each business, as a package rooted at its folder."""

import sys
import traceback
from importlib import import_module, invalidate_caches
from itertools import count
from pathlib import Path
from types import ModuleType

from sayso.business.folder import Business
from sayso.business.provider_settings import PythonSettings
from sayso.errors import FileError, Problem
from sayso.providers.builtin.endpoints import endpoints as builtin
from sayso.providers.python.endpoints import Endpoints, loading_for
from sayso.schema.problems import suggestion

_loads = count(1)


def load_endpoints(business: Business) -> Endpoints:
    if not isinstance(settings := business.settings.provider, PythonSettings):
        return builtin
    file = business.folder / settings.module
    if not file.exists():
        raise FileError([Problem(str(file), "", "does not exist; [provider] module names the provider's code")])
    endpoints = getattr(_imported(business, file, settings.module), "endpoints", None)
    if not isinstance(endpoints, Endpoints):
        raise FileError([Problem(str(file), "", "needs `endpoints = sayso.Endpoints()`")])
    for name in endpoints.delegated:
        if name not in builtin.functions:
            raise FileError([Problem(str(file), name, f"is not built in{suggestion(name, builtin.functions)}")])
        if endpoints.functions.setdefault(name, builtin.functions[name]) is not builtin.functions[name]:
            raise FileError([Problem(str(file), name, "has a function, and is also left to the built-in provider")])
    return endpoints


def _imported(business: Business, file: Path, module: str) -> ModuleType:
    package, folder = ModuleType(f"sayso_business_{next(_loads)}"), business.folder.resolve()
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = package
    invalidate_caches()
    token = loading_for.set(business.id)
    try:
        return import_module(f"{package.__name__}.{module.removesuffix('.py').replace('/', '.')}")
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(folder)]
        where = (frames[-1].filename, f"line {frames[-1].lineno}") if frames else (str(file), "")
        raise FileError([Problem(*where, f"{type(error).__name__}: {error}")]) from None
    finally:
        loading_for.reset(token)
