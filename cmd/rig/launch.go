package main

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"rig/rig/api"
)

// launch is the first program of every pane: it fetches the real one, and becomes it.
func (a *app) launch(ctx context.Context, socket, ticket string) error {
	program, err := api.Fetch.Call(ctx, once(socket, ""), ticket)
	if err != nil {
		return err
	}
	// These describe the terminal, which is now this pane and not the one in which `rig up` ran.
	env := program.Env.Without("COLUMNS", "LINES", "OLDPWD").With("PWD", program.Dir)
	for _, name := range []string{"TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE"} {
		env = env.With(name, a.env.Get(name))
	}
	if err := os.Chdir(program.Dir); err != nil {
		return err
	}
	return fmt.Errorf("%s cannot be run: %w", program.Path, syscall.Exec(program.Path, program.Argv, env))
}
