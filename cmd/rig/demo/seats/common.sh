say() { printf '%s\n' "$*"; sleep "$DEMO_PACE"; }
field() { printf '%s\n' "$message" | sed -n "s/.*,\"$1\":\"\([0-9a-z]*\)\".*/\1/p"; }
printf '\033[1mThis seat is a shell script, not a model.\033[m\n\n'
