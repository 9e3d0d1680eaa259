package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"rig/proc"
	"rig/rig"
	"rig/rig/api"
	"rig/tmux"
)

//go:embed demo
var demoFiles embed.FS

const (
	demoTask = "Make slug.sh print lower-case words joined by hyphens"
	// demoPace is the seconds that a seat lingers on each line while someone is watching.
	demoPace = "1.2"
	// demoTimeout ends a demo that has stalled with nobody watching.
	demoTimeout = time.Minute
)

var errDemoLanded = errors.New("landed")

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a scripted team take a task from start to landing",
		Long: `Run the whole flow in a scratch repository: a check fails, a review rejects, and
then the task lands. tmux, git, the checks and the gate are real; the two seats are
shell scripts, so it needs no account. It removes all that it made. Without a
terminal it prints the events.`,
		Example: "  rig demo",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.demo(cmd.Context()) },
	}
}

func (a *app) demo(ctx context.Context) (err error) {
	if err := tmux.Installed(a.env); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	defer func(signalled context.Context) {
		if err != nil && signalled.Err() != nil {
			err = &exitError{exitInterrupted, "The demo was interrupted."}
		}
	}(ctx)
	// In /tmp, since tmux's socket needs a short path.
	scratch, err := os.MkdirTemp("/tmp", "rig-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	demo, err := a.demoWorld(ctx, scratch)
	if err != nil {
		return err
	}
	a.say("A demo with scripted seats: shell scripts stand in for the models. tmux, git and the checks are real.")
	quiet := *demo
	quiet.stdout = io.Discard
	defer quiet.down(context.WithoutCancel(ctx), "") //nolint:errcheck // it has failed to start, or is removed next
	// A start that is cut short leaves a daemon that down does not find.
	starting, started := context.WithTimeout(context.WithoutCancel(ctx), demoTimeout)
	defer started()
	home, err := quiet.up(starting, "", true)
	if err != nil {
		return err
	}
	added, err := call(ctx, demo, api.Add, api.AddParams{Key: uuid.NewString(), NewTask: api.NewTask{Text: demoTask}})
	if err != nil {
		return err
	}
	watched := a.interactive()
	if watched {
		if err := demo.dashboard(ctx, home); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, demoTimeout)
	defer cancel()
	err = demo.log(ctx, api.LogParams{Limit: -1, Follow: !watched}, func() {}, func(e rig.Entry) error {
		_ = a.printEntry(e)
		switch {
		case e.Task != added.ID || watched:
		case e.Kind == string(rig.Landed):
			return errDemoLanded
		case e.Kind == string(rig.NeedsYou):
			return fmt.Errorf("The demo has stopped: %s", e.Text)
		}
		return nil
	})
	if err != nil && !errors.Is(err, errDemoLanded) {
		return err
	}
	a.say("The scratch repository is removed. For a real team, run `rig up` in a repository of yours.")
	return nil
}

// demoWorld makes a repository with its own state, tmux server and git identity, and an app that lives there.
func (a *app) demoWorld(ctx context.Context, scratch string) (*app, error) {
	files, _ := fs.Sub(demoFiles, "demo")
	if err := os.CopyFS(scratch, files); err != nil {
		return nil, err
	}
	pace := "0"
	if a.interactive() {
		pace = demoPace
	}
	demo := *a
	demo.dir = filepath.Join(scratch, "project")
	demo.env = proc.Env{
		"HOME=" + scratch, "TMUX_TMPDIR=" + scratch, "SHELL=/bin/sh", "DEMO_PACE=" + pace, "DEMO_SEATS=" + filepath.Join(scratch, "seats"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=rig demo", "GIT_AUTHOR_EMAIL=demo@example.invalid",
		"GIT_COMMITTER_NAME=rig demo", "GIT_COMMITTER_EMAIL=demo@example.invalid",
	}
	for _, name := range a.env.Named("PATH", "TERM", "LANG", "LC_", "COLOR", "NO_COLOR", "TZ", "EDITOR", "VISUAL") {
		demo.env = demo.env.With(name, a.env.Get(name))
	}
	const create = "git init -q . && git symbolic-ref HEAD refs/heads/main && git add -A && git commit -qm 'Start slug.sh'"
	if out, err := proc.Command(ctx, demo.env, demo.dir, proc.Shell(create)...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("The demo needs git, which failed: %s", out)
	}
	return &demo, nil
}
