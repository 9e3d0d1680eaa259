name: scripted-demo
seats:
  owner:   {harness: script, command: 'sh "$DEMO_SEATS/owner.sh"'}
  checker: {harness: script, command: 'sh "$DEMO_SEATS/checker.sh"'}
checks: [sh test.sh]
land: auto
