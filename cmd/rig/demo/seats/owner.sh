. "$DEMO_SEATS/common.sh"

write() {
  printf '%s\n' '# Prints a title as it appears in an address.' "printf '%s\\n' \"\$1\" | $1" > slug.sh
  git --no-pager diff --color slug.sh | tail -n 2
}

while message=$(rig seat next); do
  case $(field kind):$message in
    implement:*)
      say "A task. I replace the spaces and add a test case."
      write "tr ' ' -"
      echo 'Hello World|hello-world' >> cases.txt ;;
    fix:*'The check'*)
      say "The check failed: I forgot the capitals."
      write "tr 'A-Z ' 'a-z-'" ;;
    fix:*)
      say "The checker is right: two spaces give two hyphens."
      write "tr 'A-Z ' 'a-z-' | tr -s -- -"
      echo 'Two  Spaces|two-spaces' >> cases.txt ;;
    *) continue ;;
  esac
  say "Submitting."
  rig seat call submit '{"message": "Make slugs lower case, with hyphens"}' > /dev/null
  echo
done
