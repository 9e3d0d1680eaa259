package main

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rig/rig"
)

// completionTime is how long a shell may wait for a rig that does not answer.
const completionTime = time.Second

// offerCompletions gives each argument and flag under cmd the completion that its placeholder calls for.
// One that a command has set itself stays.
func (a *app) offerCompletions(cmd *cobra.Command) {
	cmd.SetErr(io.Discard)
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return a.complete(cmd, placeholderAt(cmd, len(args)), args, typed)
		}
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.NoOptDefVal == "" {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
				return a.complete(cmd, placeholderOf(cmd, flag), nil, typed)
			})
		}
	})
	for _, sub := range cmd.Commands() {
		a.offerCompletions(sub)
	}
}

// meaning sharpens a placeholder that is too general, given as "COMMAND PLACEHOLDER" or "COMMAND --FLAG", or for every command as "--FLAG".
func meaning(cmd *cobra.Command, word string) (string, bool) {
	meanings := map[string]string{
		"gc NAME":      "ID",
		"mcp --role":   "lead|planner|owner|checker|none",
		"--after":      "AFTER",
		"--harness":    "HARNESS",
		"--level":      "1|2|3",
		"--rev":        "BRANCH",
		"--role":       "OWNER",
		"--step":       "STEP",
		"verify RANGE": "BRANCH",
		"send --range": "BRANCH",
		"up NAME":      "RIG",
	}
	if sharper, ok := meanings[cmd.Name()+" "+word]; ok {
		return sharper, true
	}
	sharper, ok := meanings[word]
	return sharper, ok
}

// placeholderAt is the word of the command's Use line that stands for its argument n.
func placeholderAt(cmd *cobra.Command, n int) string {
	words := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(cmd.Use))[1:]
	if last := len(words) - 1; n > last {
		if last < 0 || !strings.HasSuffix(words[last], "...") {
			return ""
		}
		n = last
	}
	kinds := strings.Split(strings.TrimSuffix(words[n], "..."), "|")
	for i, kind := range kinds {
		if sharper, ok := meaning(cmd, kind); ok {
			kinds[i] = sharper
		}
	}
	return strings.Join(kinds, "|")
}

// placeholderOf is the placeholder of a flag's value. A usage that ends in "a, b or c" lists the values itself.
func placeholderOf(cmd *cobra.Command, flag *pflag.Flag) string {
	if list := regexp.MustCompile(`(?:^|: )([a-z]+(?:, [a-z]+)* or [a-z]+)$`).FindStringSubmatch(flag.Usage); list != nil {
		return strings.NewReplacer(", ", "|", " or ", "|").Replace(list[1])
	}
	if sharper, ok := meaning(cmd, "--"+flag.Name); ok {
		return sharper
	}
	if name, _ := pflag.UnquoteUsage(flag); strings.Contains(flag.Usage, "`") {
		return name
	}
	return ""
}

// complete lists what may stand for a placeholder. Its alternatives are each a kind of thing, in capitals, or a word as it is typed.
func (a *app) complete(cmd *cobra.Command, placeholder string, given []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTime)
	defer cancel()
	// Shells evaluate what they insert, and an agent can name a file or a branch.
	plain := regexp.MustCompile(`^[\pL\pN][\pL\pN_.@/+-]*$`)
	var found []cobra.Completion
	directive := cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	for kind := range strings.SplitSeq(placeholder, "|") {
		switch kind {
		case "DIR":
			return nil, cobra.ShellCompDirectiveFilterDirs
		case "FILE", "PATH":
			directive = cobra.ShellCompDirectiveDefault
		}
		for _, c := range a.choices(ctx, cmd, kind, typed) {
			if strings.HasPrefix(c.word, typed) && plain.MatchString(c.word) && !slices.Contains(given, c.word) {
				found = append(found, cobra.CompletionWithDesc(c.word, rig.Harmless(rig.Title(c.about))))
			}
		}
	}
	return found, directive
}
