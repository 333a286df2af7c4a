"""What the command line must know of tokens before it has set Django up."""

TOKEN_DAYS = 90
MOST_TOKEN_DAYS = 3650
