. "$DEMO_SEATS/common.sh"

while message=$(rig seat next); do
  [ "$(field kind)" = review ] || continue
  candidate=$(field candidate)
  say "Reviewing $(git rev-parse --short "$candidate"). The tests have no title with two spaces, so I try one."
  got=$(sh slug.sh 'Two  Spaces')
  say "\$ sh slug.sh 'Two  Spaces'  ->  $got"
  if [ "$got" = two-spaces ]; then
    say "Right. Approving."
    verdict='"decision": "approve", "summary": "Capitals, spaces and runs of spaces all come out right.",
      "how_to_verify": "sh test.sh"'
  else
    say "Wrong. Rejecting, with that as the evidence."
    verdict='"decision": "reject", "summary": "Runs of spaces give runs of hyphens.",
      "findings": [{"kind": "defect", "file": "slug.sh", "line": 2, "text": "Each space becomes its own hyphen.",
        "evidence": "The title Two  Spaces gives '$got'"}]'
  fi
  rig seat call verdict "{\"candidate\": \"$candidate\", $verdict}" > /dev/null
  echo
done
