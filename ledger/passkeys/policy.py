from ledger.projects.options import Option

REQUIRE_PASSKEYS = Option(
    "require_passkeys",
    bool,
    False,
    "Whether each new answer to a gate must be signed by a passkey, which a bundle can prove.",
)
