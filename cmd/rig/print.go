package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"rig/rig"
)

// All text for people goes through say, warn or table, so that nothing an agent wrote can steer the terminal.

func (a *app) say(format string, args ...any) { line(a.stdout, format, args...) }

func (a *app) warn(format string, args ...any) { line(a.stderr, format, args...) }

func line(w io.Writer, format string, args ...any) {
	withoutProgress(func() { fmt.Fprintln(w, rig.Harmless(strings.ReplaceAll(fmt.Sprintf(format, args...), "\r\n", "\n"))) })
}

// table prints one row for each item, under a header whose columns are separated by spaces.
func table[T any](a *app, header string, items []T, row func(T) []any) {
	var text strings.Builder
	out := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, strings.ReplaceAll(header, " ", "\t"))
	for _, item := range items {
		var cells []string
		for _, value := range row(item) {
			cell := strings.Join(strings.Fields(fmt.Sprint(value)), " ")
			if cell == "" {
				cell = "-"
			}
			cells = append(cells, cell)
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	_ = out.Flush()
	a.say("%s", strings.TrimSuffix(text.String(), "\n"))
}

// report prints a call's result: as JSON if that was asked for, else through show.
func report[T any](a *app, show func(T)) func(T, error) error {
	return func(result T, err error) error {
		switch {
		case err != nil:
			return err
		case a.json:
			return a.printJSON(result)
		}
		show(result)
		return nil
	}
}

// printJSON prints one line, or indents for a person.
func (a *app) printJSON(value any) (err error) {
	out := json.NewEncoder(a.stdout)
	out.SetEscapeHTML(false)
	if isTerminal(a.stdout) {
		out.SetIndent("", "  ")
	}
	withoutProgress(func() { err = out.Encode(value) })
	return err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) interactive() bool { return isTerminal(a.stdin) && isTerminal(a.stdout) }

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
