package spec

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	builtins = ": [ alias break cd command continue echo exit false getopts hash kill local printf pwd read readonly return " +
		"set shift test times trap true type ulimit umask unalias unset wait"
	// After one of these, a name may mean a program that was not on PATH before.
	pathChangers = ". source eval export exec"
)

// Commands returns the words of the commands that a shell line is sure to need from PATH. It leaves out
// whatever is tried only on a condition or has a fallback, and all that follows a possible change of PATH.
func Commands(line string) (commands [][]string) {
	file, err := parseShell(line, syntax.LangPOSIX)
	if err != nil {
		return nil
	}
	var visit func(stmt *syntax.Stmt) (goOn bool)
	visit = func(stmt *syntax.Stmt) bool {
		switch cmd := stmt.Cmd.(type) {
		case *syntax.BinaryCmd:
			return cmd.Op != syntax.OrStmt && visit(cmd.X) && visit(cmd.Y)
		case *syntax.CallExpr:
			for _, assign := range cmd.Assigns {
				if assign.Name.Value == "PATH" {
					return false
				}
			}
			words := callWords(cmd)
			if len(words) == 0 {
				return true
			}
			// `command -v`, `test` and the like guard what follows them.
			if among(words[0], pathChangers+" command which type hash test [ exit") {
				return false
			}
			if !among(words[0], builtins) && !strings.ContainsAny(words[0], "/"+expands) && words[0] != "" {
				commands = append(commands, words)
			}
			return true
		}
		return false
	}
	for _, stmt := range file.Stmts {
		if !visit(stmt) {
			break
		}
	}
	return commands
}
