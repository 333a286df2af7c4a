"""A small fictional project, which `claimledger serve --example` loads."""
