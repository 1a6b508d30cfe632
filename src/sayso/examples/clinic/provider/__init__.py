"""The clinic's provider. Each module here registers its functions on `endpoints`, and so does any that you add."""

from importlib import import_module
from pkgutil import iter_modules

from .tables import endpoints as endpoints

for module in iter_modules(__path__):
    import_module(f".{module.name}", __name__)
