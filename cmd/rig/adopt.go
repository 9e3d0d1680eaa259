package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/spec"
)

func (a *app) adoptCommand() *cobra.Command {
	var binds []string
	cmd := &cobra.Command{
		Use:   "adopt [SESSION|FILE]",
		Short: "Make a running tmux session a seat",
		Long: `Make a tmux session of yours a seat, until ` + "`rig release` or `rig down`" + `. The rest of the team starts as with ` + "`rig up -d`" + `.

SESSION is a name or a pane from ` + "`rig discover`" + `; the seat is named after it. With --bind you name the seats, and the
argument, if any, is the rig file. A seat of that file is then not started, and the session stands in its place.

An adopted seat takes messages but no tasks. rig types into it only at an empty prompt of the program that it
ran when it was adopted, and never restarts, resizes, restyles or ends it.`,
		Example: "  rig adopt scratch\n  rig adopt --bind helper=%3\n  rig adopt team.yaml --bind dev.design=sketches",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file := strings.Join(args, "")
			if len(binds) == 0 && file == "" {
				return rig.Invalidf("The session is missing. `rig discover` lists them. Use: rig adopt SESSION")
			} else if len(binds) == 0 {
				binds, file = []string{"=" + file}, ""
			}
			return a.adopt(cmd.Context(), file, binds)
		},
	}
	cmd.Flags().StringArrayVar(&binds, "bind", nil, "seat a session, as `SEAT=SESSION`; give it once for each")
	return a.withJSON(cmd)
}

func (a *app) adopt(ctx context.Context, file string, binds []string) error {
	if _, home, err := a.locate(); err == nil {
		card, _ := home.Card()
		file = cmp.Or(file, lastFile(card))
	}
	home, params, err := a.plan(ctx, file)
	if err != nil {
		return err
	}
	panes, err := a.discover(ctx)
	if err != nil {
		return err
	}
	for _, bind := range binds {
		given, target, paired := strings.Cut(bind, "=")
		i := slices.IndexFunc(panes, func(p otherPane) bool { return p.Pane == target || p.Session == target && p.Active })
		if !paired {
			return rig.Invalidf("%q is not SEAT=SESSION, so nothing was adopted.", bind)
		} else if i < 0 {
			return rig.Invalidf("There is no session %q that rig could adopt. `rig discover` lists them.", target)
		}
		pane := panes[i]
		name := spec.SeatName(cmp.Or(given, pane.Session))
		address := name + "@" + params.Spec.Name
		seat, listed := params.Spec.Seat(name)
		switch {
		case pane.Seat != "" && (pane.rigID != home.ID() || pane.Seat != address):
			return rig.Invalidf("%s is the seat %s already. Let it go first: rig release %[2]s", target, pane.Seat)
		case slices.ContainsFunc(params.Adopt, func(b api.Binding) bool { return b.Seat == name || b.PID == pane.PID }):
			return rig.Invalidf("%s or %s is bound twice, so nothing was adopted.", name, target)
		case given == "" && (listed || slices.ContainsFunc(panes, func(p otherPane) bool { return p.Seat == address && p.PID != pane.PID })):
			return rig.Invalidf("There is a seat %s already. Name the new one with: rig adopt --bind SEAT=%s", name, pane.Pane)
		case pane.Pane == a.env.Get("TMUX_PANE") && pane.Program == "rig":
			return rig.Invalidf("%s is the pane that you are typing in. Start its program, then adopt it from another terminal.", target)
		}
		note := fmt.Sprintf("%s is your session %s, which runs %s. It takes messages, and `rig down` leaves it running.", name, pane.Session, pane.Program)
		if listed && seat.Role != rig.RoleNone {
			note += fmt.Sprintf(" It takes no tasks, so the team goes without that %s.", seat.Role)
		}
		params.Adopt, params.Notes = append(params.Adopt, api.Binding{Seat: name, Socket: pane.socket, PID: pane.PID}), append(params.Notes, note)
	}
	return a.raise(ctx, home, params, true)
}
