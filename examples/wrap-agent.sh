#!/bin/sh
# Makes a seat of any agent that takes its prompt as its last argument, and then exits:
#   owner: {harness: script, command: wrap-agent.sh, args: [my-agent, --prompt]}
# It needs jq.
while message=$(rig seat next); do
	field() { printf '%s\n' "$message" | jq -r ".$1"; }
	# Each brief says how to finish with `rig seat call`, which an agent with a shell can do itself.
	"$@" "$(field text)" </dev/null || continue
	case $(field kind) in
	implement | fix)
		# For an agent that only edits files. It is refused, at no cost, if the agent has submitted.
		title=$(rig show "$(field task)" --json | jq .title)
		rig seat call submit "{\"message\": $title}" 2>/dev/null
		;;
	esac
done
