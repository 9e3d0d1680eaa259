package main

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/adapters/all"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/rig/daemon"
	"rig/rig/project"
	"rig/rig/repo"
	"rig/rig/spec"
)

// choice is a word that a shell may insert, and what it shows beside it.
type choice struct{ word, about string }

// choices lists the things of one kind. Whatever fails gives none: a completion has no place for an error.
func (a *app) choices(ctx context.Context, cmd *cobra.Command, kind, typed string) (found []choice) {
	location, home, lost := a.locate()
	add := func(word, about string) { found = append(found, choice{word, about}) }
	addEach := func(words []string, _ error) {
		for _, word := range words {
			add(word, "")
		}
	}
	switch {
	case kind == strings.ToLower(kind):
		add(kind, "")
	case kind == "HARNESS":
		for _, adapter := range all.Adapters() {
			add(string(adapter.Contract().Harness), "")
		}
	case kind == "TOOL":
		for _, tool := range api.Tools() {
			add(tool.Name, tool.Description)
		}
	case kind == "RIG":
		for _, card := range a.cards() {
			add(card.Name, card.Checkout)
		}
	case kind == "SEAT" && (lost != nil || strings.Contains(typed, "@")):
		for home, card := range a.cards() {
			for _, seat := range peek(ctx, a, home, api.Ps, api.None{}) {
				add(seat.Seat+"@"+card.Name, aboutSeat(seat))
			}
		}
	case lost != nil:
	case kind == "SEAT", kind == "OWNER":
		for _, seat := range peek(ctx, a, home, api.Ps, api.None{}) {
			if kind == "SEAT" || seat.Role == rig.RoleOwner {
				add(seat.Seat, aboutSeat(seat))
			}
		}
	case kind == "ITEM":
		for _, item := range peek(ctx, a, home, api.Inbox, api.None{}) {
			if item.Kind.Answerable() {
				add(item.ID, item.Text)
			}
		}
	case kind == "ID", kind == "AFTER":
		finished, fits := takers(cmd, kind, peek(ctx, a, home, api.Inbox, api.None{}))
		for _, task := range slices.Backward(peek(ctx, a, home, api.Tasks, api.TasksParams{Recent: finished})) {
			if fits(task) {
				add(task.ID.String(), fmt.Sprintf("%s: %s", task.State, task.Title))
			}
		}
	case kind == "KIND":
		checkout := os.DirFS(location.Top)
		for _, name := range brief.Templates(checkout) {
			if _, rules, err := brief.Template(checkout, name); err == nil {
				add(name, rules.About)
			}
		}
	case kind == "ROLE":
		for _, role := range spec.ReadProject(os.DirFS(location.Top), nil).Roles() {
			add(role.Name, "")
		}
	case kind == "STEP":
		if docs, err := project.Open(os.DirFS(location.Top)); err == nil {
			addEach(docs.StepIDs())
		}
	case kind == "BRANCH":
		addEach(repo.Open(location, a.env).BranchNames(ctx))
	}
	return found
}

func aboutSeat(seat api.SeatInfo) string { return fmt.Sprintf("%s, %s", seat.Harness, seat.State) }

// takers says which tasks a command can take, and whether finished ones are among them.
func takers(cmd *cobra.Command, kind string, inbox []rig.Item) (finished bool, fits func(rig.Summary) bool) {
	need := func(t rig.Summary) rig.Need {
		if i := slices.IndexFunc(inbox, func(item rig.Item) bool { return item.Task == t.ID }); i >= 0 {
			return inbox[i].Kind
		}
		return ""
	}
	if kind == "AFTER" {
		return false, func(t rig.Summary) bool { return !t.State.Finished() }
	}
	switch cmd.Name() {
	case "land":
		force, _ := cmd.Flags().GetBool("force")
		return false, func(t rig.Summary) bool {
			approved := need(t) == rig.NeedError && t.Stage == rig.StageLand
			return t.State == rig.Ready || t.State == rig.NeedsYou && t.Candidate != "" && (force || approved)
		}
	case "move":
		return false, func(t rig.Summary) bool { return t.State == rig.Queued }
	case "revise":
		return false, func(t rig.Summary) bool { return !t.State.Finished() && len(t.Children) == 0 }
	case "cancel", "wait", "write":
		return false, func(t rig.Summary) bool { return !t.State.Finished() }
	case "retry":
		return true, func(t rig.Summary) bool { return t.State == rig.Cancelled || need(t) != "" || t.Seat != "" }
	case "diff":
		return true, func(t rig.Summary) bool { return cmp.Or(t.Candidate, t.Seat, t.LastSeat) != "" || len(t.Children) > 0 }
	case "gc":
		return true, func(t rig.Summary) bool { return t.State.Finished() }
	}
	return true, func(rig.Summary) bool { return true }
}

// cards lists this user's rigs.
func (a *app) cards() iter.Seq2[api.Home, api.Card] {
	root, _ := api.Root(a.env)
	return api.Homes(root)
}

// peek asks a rig's daemon, or its database if it is down. Unlike call, it neither starts nor replaces a daemon.
func peek[P, R any](ctx context.Context, a *app, home api.Home, method api.Callable[P, []R], params P) []R {
	if _, err := home.Card(); err != nil {
		return nil
	}
	result, _ := method.Call(ctx, api.Client{Dial: func(ctx context.Context, class api.Class, _ int) (net.Conn, error) {
		conn, err := api.Connect(ctx, home.Socket())
		if absent(err) {
			if local, _ := daemon.WhileDown(ctx, home, a.env, class); local != nil {
				return local, nil
			}
		}
		return conn, err
	}}, params)
	return result
}
