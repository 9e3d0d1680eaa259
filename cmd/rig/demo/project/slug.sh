# Prints a title as it appears in an address.
printf '%s\n' "$1"
