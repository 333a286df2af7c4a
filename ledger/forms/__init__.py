"""Browser forms made from the API's shapes, so that a person can send whatever an agent can."""
