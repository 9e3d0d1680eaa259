# Each line of cases.txt is INPUT|EXPECTED for slug.sh.
status=0
while IFS='|' read -r input expected; do
  got=$(sh slug.sh "$input")
  if [ "$got" = "$expected" ]; then
    echo "ok    $input"
  else
    echo "FAIL  $input: got '$got', want '$expected'"
    status=1
  fi
done < cases.txt
exit $status
