package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The manual is made here, so that the binary carries none of this.
var manDir = flag.String("man", "", "keep the man pages in this `folder`")

// documented lists cmd and the commands under it that --help shows.
func documented(cmd *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			commands = append(commands, documented(sub)...)
		}
	}
	return commands
}

func synopsis(cmd *cobra.Command) string { return strings.TrimSuffix(cmd.UseLine(), " [flags]") }

// markdown keeps help text from being read as markup, outside its `code`.
func markdown(text string) string {
	return regexp.MustCompile("`[^`]*`|[\\\\*_<\\[]|(?m:^[#>])").ReplaceAllStringFunc(text, func(match string) string {
		if len(match) > 1 {
			return match
		}
		return `\` + match
	})
}

// description is a command's help. An indented paragraph keeps its layout.
func description(cmd *cobra.Command) string {
	paragraphs := strings.Split(cmp.Or(cmd.Long, cmd.Short+"."), "\n\n")
	for i, text := range paragraphs {
		if paragraphs[i] = markdown(text); strings.Contains("\n"+text, "\n ") {
			paragraphs[i] = "```\n" + text + "\n```"
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// options writes each flag's form and meaning with format.
func options(cmd *cobra.Command, format string) string {
	var text strings.Builder
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(f)
		if !strings.Contains(f.Usage, "`") && value != "" {
			value = strings.ToUpper(f.Name)
		}
		form := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			form = "-" + f.Shorthand + ", " + form
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(&text, format, form, markdown(usage))
	})
	return text.String()
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func manPage(cmd *cobra.Command, date time.Time) []byte {
	var page, subcommands strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&page, "# %s\n\n%s\n\n", title, body)
		}
	}
	const entry = "`%s`\n: %s\n\n"
	fmt.Fprintf(&page, "%% %q \"1\" %q \"rig\" \"rig manual\"\n\n", strings.ToUpper(pageName(cmd)), date.Format(time.DateOnly))
	section("NAME", pageName(cmd)+" - "+markdown(cmd.Short))
	usage := synopsis(cmd)
	if cmd.HasAvailableSubCommands() {
		usage += " [COMMAND]"
	}
	section("SYNOPSIS", "`"+usage+" [OPTIONS]`")
	section("DESCRIPTION", description(cmd))
	for _, sub := range documented(cmd)[1:] {
		fmt.Fprintf(&subcommands, entry, pageName(sub)+"(1)", markdown(sub.Short))
	}
	section("COMMANDS", subcommands.String())
	section("OPTIONS", options(cmd, entry))
	if cmd.HasExample() {
		section("EXAMPLES", "```\n"+cmd.Example+"\n```")
	}
	if cmd.HasParent() {
		section("SEE ALSO", "`"+pageName(cmd.Parent())+"(1)`")
	}
	return md2man.Render([]byte(page.String()))
}

func TestManPages(t *testing.T) {
	dir := cmp.Or(*manDir, t.TempDir())
	root := new(app).root("")
	index := string(manPage(root, time.Now()))
	for _, cmd := range documented(root) {
		page := manPage(cmd, time.Now())
		if !strings.Contains(index, pageName(cmd)) {
			t.Errorf("rig(1) does not lead to %s", pageName(cmd))
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if strings.Contains(string(page), "--"+f.Name) == f.Hidden {
				t.Errorf("%s(1) is wrong about --%s:\n%s", pageName(cmd), f.Name, page)
			}
		})
		if err := os.WriteFile(filepath.Join(dir, pageName(cmd)+".1"), page, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
