"""Whether each citation is the work that it says it is, and stays so."""
