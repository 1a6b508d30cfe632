"""Builds the provider that business.toml names. Each kind is imported only when it is used."""

from sayso.business.provider_settings import BuiltinSettings, FhirSettings, HttpSettings, PythonSettings
from sayso.providers.port import Provider, Surroundings


def build_provider(surroundings: Surroundings) -> Provider:
    match settings := surroundings.business.settings.provider:
        case HttpSettings():
            from sayso.providers.http import HttpProvider

            return HttpProvider(settings)
        case FhirSettings():
            from sayso.providers.fhir.provider import FhirProvider

            return FhirProvider(settings, surroundings)
        case BuiltinSettings() | PythonSettings():
            from sayso.providers.python.loading import load_endpoints
            from sayso.providers.python.provider import PythonProvider

            return PythonProvider(load_endpoints(surroundings.business), surroundings)
