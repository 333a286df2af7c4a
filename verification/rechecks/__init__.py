"""Running the scheduled re-checks. A concept declares its own with `ledger.rechecking.recheck`."""
