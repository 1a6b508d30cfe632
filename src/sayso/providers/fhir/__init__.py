"""A FHIR R4 server as a business's system."""
