package spec

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Programs for which "the program and one word" would be the wrong prefix.
const (
	// Any further argument can do harm or run something else.
	neverOpen = "eval trap alias export unset set readonly sudo doas su ssh watch parallel find awk gawk sed " +
		"rm mv cp ln dd chmod chown kill pkill curl wget scp rsync"
	shells       = "sh bash zsh dash ksh ash fish"
	interpreters = shells + " . source python pypy py node nodejs ruby perl php lua luajit java Rscript julia pwsh tsx ts-node elixir"
	// The rest of the line is another command.
	wrappers = "env timeout gtimeout xargs time nice nohup exec command builtin stdbuf setsid flock busybox " +
		"npx pnpx bunx uvx xvfb-run cross-env dotenv corepack nix-shell"
	// Wrappers with subcommands, images and names before the command.
	containers = "docker podman docker-compose kubectl nix"
	// These are wrappers under the subcommands that follow.
	toolboxes = "git go cargo rustup npm pnpm yarn bun deno uv poetry pipenv pipx pdm hatch pixi conda mamba micromamba " +
		"coverage bundle composer mise asdf direnv devbox stack cabal opam dotnet"
	wrappingSubcommands = "run exec dlx tool eval"
	// Their first word is a path, not a subcommand.
	pathTakers = "pytest unittest mypy flake8 pylint black jest mocha eslint prettier tsc rspec rubocop phpunit shellcheck"
)

// CommandPrefixes returns the program and subcommand of every simple command in
// the shell lines, without duplicates: what a seat may run unasked, with any
// further arguments. An interpreter or wrapper keeps the words that say what it
// runs, and a command for which no such prefix exists gives none.
func CommandPrefixes(lines []string) [][]string {
	var prefixes [][]string
	for _, line := range lines {
		file, err := parseShell(line, syntax.LangPOSIX)
		if err != nil {
			continue
		}
		for node := range syntax.Preorder(file) {
			call, ok := node.(*syntax.CallExpr)
			if !ok {
				continue
			}
			words := callWords(call)
			prefix := slices.Clip(words[:keep(words)])
			known := slices.ContainsFunc(prefixes, func(p []string) bool { return slices.Equal(p, prefix) })
			if len(prefix) > 0 && !known && !slices.ContainsFunc(prefix, isExpanded) {
				prefixes = append(prefixes, prefix)
			}
		}
	}
	return prefixes
}

// keep returns how many of a command's words make its prefix; 0 means that it has none.
func keep(words []string) int {
	if len(words) == 0 || words[0] == "" {
		return 0
	}
	switch name := programName(words[0]); {
	case among(name, neverOpen):
		return 0
	case among(name, interpreters):
		return keepInterpreter(name, words)
	case name == "timeout" || name == "gtimeout" || name == "flock":
		return keepWrapped(words, 2)
	case among(name, wrappers):
		return keepWrapped(words, 1)
	case among(name, containers):
		if among(words[len(words)-1], "run exec compose develop shell") {
			return 0
		}
		return keepWhole(words, 1)
	case among(name, toolboxes):
		return keepToolbox(name, words)
	case len(words) == 1 || isOption(words[1]) || among(name, pathTakers):
		return 1
	default:
		return 2
	}
}

// programName gives "python" for /usr/bin/python3.12.
func programName(word string) string {
	base := path.Base(word)
	if name := strings.TrimRight(base, "0123456789."); among(name, interpreters) {
		return name
	}
	return base
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") }

// isOperand reports whether words[i] is surely neither an option nor an option's value.
func isOperand(words []string, i int) bool {
	return !isOption(words[i]) && (!strings.HasPrefix(words[i-1], "-") || strings.Contains(words[i-1], "="))
}

// keepAfter keeps the first n words and the prefix of the command that follows them.
func keepAfter(words []string, n int) int {
	if inner := keep(words[n:]); inner > 0 {
		return n + inner
	}
	return 0
}

func keepInterpreter(name string, words []string) int {
	python, shell := among(name, "python pypy py"), among(name, shells)
	for i := 1; i < len(words); i++ {
		switch word, before := words[i], words[i-1]; {
		case python && word == "-m":
			return keepAfter(words, i+1)
		case among(name, "node nodejs tsx") && word == "--test", isOperand(words, i):
			return i + 1
		case isOption(word):
		case (python || shell) && !strings.HasPrefix(before, "--") && strings.HasSuffix(before, "c"):
			return len(words) // inline code, after which these two read no more options
		case i == len(words)-1 && path.Ext(word) != "" && !strings.ContainsAny(word, " (;"):
			return len(words) // a script, as in `sh -e check.sh`
		}
	}
	return 0
}

func keepToolbox(name string, words []string) int {
	for i := 1; i < len(words); i++ {
		// A package's own scripts are the project's, like a Makefile's targets.
		ownScript := words[i] == "run" && among(name, "npm pnpm cargo dotnet")
		switch {
		case among(words[i], wrappingSubcommands) && !ownScript, words[i] == "x" && among(name, "npm bun mise"):
			return keepWrapped(words, i+1)
		case isOperand(words, i):
			return i + 1
		}
	}
	// In `npm --silent test`, only its name tells the subcommand from an option's value.
	return 1 + slices.IndexFunc(words, func(word string) bool { return among(word, "test check lint build diff") })
}

// keepWrapped is for a wrapper whose command can start at words[start].
func keepWrapped(words []string, start int) int {
	for start < len(words) && !isOption(words[start]) && strings.Contains(words[start], "=") {
		start++
	}
	if start >= len(words) {
		return 0
	}
	if slices.ContainsFunc(words[1:start+1], isOption) {
		return keepWhole(words, start)
	}
	return keepAfter(words, start)
}

// keepWhole is for a line on which it is not known where the inner command
// starts. There has to be one, and no reading may leave it open-ended.
func keepWhole(words []string, start int) int {
	const maxWords = 16 // each word is tried as a start, also by nested wrappers
	if len(words) > maxWords {
		return 0
	}
	n := 0
	for i := start; i < len(words); i++ {
		if words[i] != "." && keep(words[i:]) == 0 {
			return 0
		}
		if first := words[i][0]; ('a' <= first && first <= 'z' || first == '.' || first == '/') && !strings.Contains(words[i], "=") {
			n = len(words)
		}
	}
	return n
}
