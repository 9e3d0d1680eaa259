package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
)

func (a *app) upCommand() *cobra.Command {
	var detach, preview bool
	var fresh []string
	cmd := &cobra.Command{
		Use:   "up [FILE|RIG]",
		Short: "Start or restore the team, and open the dashboard",
		Long: `Start or restore the team, and open the shared dashboard. tmux's detach key leaves it running.

The team comes from FILE, or rig.yaml, or else from the harnesses that are
installed. Run it again to apply changes to the file, or to restart a seat that
has exited. Each seat resumes its conversation if it has one.

FILE may be an OpenRig spec; what does not carry over is listed on standard error.
RIG is a name or id from ` + "`rig ls`" + `, and brings that rig back from anywhere.

With -d or without a terminal, it returns once each seat is ready or says what it
needs; it exits 1 if a seat could not start or is not logged in.`,
		Example: "  rig up\n  rig up -d examples/two-codex.yaml\n  rig up --plan\n  rig up shop",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := a.fileMeant(strings.Join(args, ""))
			if err != nil {
				return err
			}
			if preview {
				return a.preview(cmd.Context(), file, fresh)
			}
			detach = detach || a.json || !a.interactive()
			home, err := a.up(cmd.Context(), file, detach, fresh...)
			if err != nil || detach {
				return err
			}
			return a.sharedDashboard(cmd.Context(), home)
		},
	}
	cmd.Flags().BoolVarP(&detach, "detach", "d", false, "do not open the dashboard")
	cmd.Flags().BoolVar(&preview, "plan", false, "say what would start, restart or stop, and change nothing")
	cmd.Flags().StringVar(&a.dir, "cwd", a.dir, "work in the repository at `DIR`")
	cmd.Flags().StringSliceVar(&fresh, "fresh", nil, "start the `SEAT` without its conversation; its task and edits stay")
	return a.withJSON(cmd)
}

// fileMeant takes an argument for a file, or else for a rig, which it enters, or else for a folder with a rig.yaml.
func (a *app) fileMeant(arg string) (string, error) {
	info, missing := os.Stat(arg)
	if arg == "" || missing == nil && !info.IsDir() {
		return arg, nil
	}
	r, err := a.rigNamed(arg)
	switch {
	case err == nil:
		return lastFile(r.Card), a.enter(r)
	case !errors.Is(err, errNoSuchRig):
		return "", err
	case missing == nil:
		return filepath.Join(arg, "rig.yaml"), nil
	}
	return "", rig.Invalidf("The rig file cannot be read: %v. %v", missing, err)
}

// preview asks only a daemon that is running: without one, every seat would start.
func (a *app) preview(ctx context.Context, file string, fresh []string) error {
	home, params, err := a.plan(ctx, file, fresh...)
	if err != nil {
		return err
	}
	plan, err := api.Preview.Call(ctx, once(home.Socket(), ""), params)
	if absent(err) {
		err = nil
		for _, seat := range params.Spec.Seats {
			plan = append(plan, api.PlanOf(seat, api.Starts))
		}
	}
	return report(a, func(plan []api.SeatPlan) {
		a.say("%s\n", strings.Join(params.Notes, "\n"))
		table(a, "SEAT WOULD ROLE HARNESS MODEL FOLDER", plan, func(s api.SeatPlan) []any { return []any{s.Seat, s.Change, s.Role, s.Harness, s.Model, s.Dir} })
	})(plan, err)
}

func (a *app) up(ctx context.Context, file string, settle bool, fresh ...string) (api.Home, error) {
	home, params, err := a.plan(ctx, file, fresh...)
	if err != nil {
		return home, err
	}
	return home, a.raise(ctx, home, params, settle)
}

// raise carries out what plan has checked.
func (a *app) raise(ctx context.Context, home api.Home, params api.UpParams, settle bool) error {
	params.Settle = settle
	if !a.json {
		a.say("%s", strings.Join(params.Notes, "\n"))
	}
	if err := os.MkdirAll(string(home), 0o700); err != nil {
		return fmt.Errorf("rig cannot make its state folder (%w). Point RIG_HOME at a folder that you can write to.", err)
	}
	var team []api.SeatInfo
	told := map[string]bool{}
	err := api.Up.Stream(ctx, a.client(home), params, func(seats []api.SeatInfo) error {
		team = seats
		for _, seat := range seats {
			if settle && !a.json && !told[seat.Seat] && seat.State != rig.SeatStarting {
				told[seat.Seat] = true
				a.say("%s: %s", seat.Seat, readiness(seat))
			}
		}
		return nil
	})
	if err == nil && a.json {
		err = a.printJSON(team)
	}
	for _, seat := range team {
		if settle && err == nil && (seat.State == rig.SeatExited || seat.State == rig.SeatAuthRequired) {
			err = fmt.Errorf("The rig is up, but %s cannot work yet: %s", seat.Seat, firstLine(seat.Detail))
		}
	}
	return err
}

func readiness(seat api.SeatInfo) string {
	switch seat.State {
	case rig.SeatIdle, rig.SeatWorking:
		parts := slices.DeleteFunc([]string{"ready", seat.Began}, func(part string) bool { return part == "" })
		if seat.Account.Billing != "" {
			parts = append(parts, "billing: "+seat.Account.String())
		}
		return strings.TrimSuffix(strings.Join(append(parts, seat.Remark()), ", "), ", ")
	case rig.SeatNeedsInput:
		return fmt.Sprintf("needs you. %s. Answer there: `rig attach %s`.", seat.Detail, seat.Seat)
	default:
		return strings.TrimSpace(fmt.Sprintf("%s. %s", seat.State, seat.Detail))
	}
}
