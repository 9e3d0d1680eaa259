package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"rig/rig"
)

// text reads an argument that may be "-", for standard input.
func (a *app) text(what, argument string) (string, error) {
	if argument == "-" {
		return readText(what, a.stdin)
	}
	return rig.CleanText(what, argument)
}

// readText stops one byte past the limit, so that an endless input is refused at once.
func readText(what string, from io.Reader) (string, error) {
	pauseProgress()
	defer resumeProgress()
	data, err := io.ReadAll(io.LimitReader(from, rig.MaxText+1))
	if err != nil {
		return "", rig.Invalidf("The %s cannot be read: %v.", what, err)
	}
	return rig.CleanText(what, string(data))
}

func (a *app) textFile(what, path string) (string, error) {
	if path == "-" {
		return readText(what, a.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", rig.Invalidf("The %s cannot be read: %v.", what, err)
	}
	defer file.Close()
	return readText(what, file)
}

// editor is the start of a shell line that opens a file.
func (a *app) editor() string { return cmp.Or(a.env.Get("VISUAL"), a.env.Get("EDITOR"), "vi") }

// confirm asks the person at the terminal for a yes.
func (a *app) confirm(question string) bool {
	pauseProgress()
	defer resumeProgress()
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
	return rig.Assents(strings.TrimSpace(answer))
}
