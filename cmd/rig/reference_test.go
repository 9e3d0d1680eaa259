package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/commands.md")

const (
	commandsPage = "../../docs/commands.md"
	updateLine   = "go test ./cmd/rig -run Reference -update"
	generated    = "<!-- The rest is made from each command's help by: " + updateLine + " -->\n"
)

func reference(root *cobra.Command) string {
	var text strings.Builder
	for _, group := range append(root.Groups(), &cobra.Group{Title: "Other"}) {
		fmt.Fprintf(&text, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, top := range root.Commands() {
			if top.GroupID != group.ID || !top.IsAvailableCommand() {
				continue
			}
			for _, cmd := range documented(top) {
				fmt.Fprintf(&text, "\n### `%s`\n\n%s\n", synopsis(cmd), description(cmd))
				if list := options(cmd, "- `%s`: %s\n"); list != "" {
					text.WriteString("\n" + list)
				}
			}
		}
	}
	return text.String()
}

func TestTheCommandReferenceIsUpToDate(t *testing.T) {
	page, err := os.ReadFile(commandsPage)
	if err != nil {
		t.Fatal(err)
	}
	written, got, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), generated)
	switch want := reference(new(app).root("")); {
	case !found:
		t.Fatalf("docs/commands.md has lost the line %s", generated)
	case *update:
		if err := os.WriteFile(commandsPage, []byte(written+generated+want), 0o644); err != nil {
			t.Fatal(err)
		}
	case got != want:
		t.Errorf("docs/commands.md differs from the commands' help. Run: %s", updateLine)
	}
}
