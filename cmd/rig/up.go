package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rig/adapters/all"
	"rig/rig"
	"rig/rig/api"
	"rig/rig/repo"
	"rig/rig/spec"
	"rig/tmux"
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

// lastFile is the rig file last applied, if that is still there.
func lastFile(card api.Card) string {
	if _, err := os.Stat(card.File); err != nil {
		return ""
	}
	return card.File
}

// preview asks only a daemon that is running: without one, every seat would start.
func (a *app) preview(ctx context.Context, file string, fresh []string) error {
	home, params, err := a.plan(ctx, file)
	if err == nil {
		params.Fresh, err = seatsNamed(params.Spec, fresh)
	}
	if err != nil {
		return err
	}
	running := api.Client{Dial: func(ctx context.Context, _ api.Class, _ int) (net.Conn, error) {
		return api.Connect(ctx, home.Socket())
	}}
	plan, err := api.Preview.Call(ctx, running, params)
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
	home, params, err := a.plan(ctx, file)
	if err == nil {
		params.Fresh, err = seatsNamed(params.Spec, fresh)
	}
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
	defer a.working(ctx)()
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

// seatsNamed lists the seats that go by these names, or by these keys in the rig file.
func seatsNamed(s rig.Spec, names []string) (found []string, _ error) {
	for _, name := range names {
		before := len(found)
		for _, seat := range s.Seats {
			if strings.EqualFold(name, seat.Name) || strings.EqualFold(name, seat.Group) {
				found = append(found, seat.Name)
			}
		}
		if len(found) == before {
			return nil, rig.Invalidf("There is no seat %q, so nothing was started. `rig ps` lists the seats.", name)
		}
	}
	return found, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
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

// plan reads and checks all that `rig up` needs. Nothing is created until it has passed.
func (a *app) plan(ctx context.Context, file string) (home api.Home, p api.UpParams, err error) {
	location, home, err := a.locate()
	if err != nil {
		return home, p, err
	}
	if root := filepath.Dir(string(home)); strings.ContainsRune(root, os.PathListSeparator) {
		return home, p, fmt.Errorf("rig's state folder %s has a colon in its path, so it cannot go on the seats' PATH. Point RIG_HOME at another folder.", root)
	}
	card, _ := home.Card()
	// Run in a seat's worktree, it still means the user's checkout.
	if state, err := filepath.EvalSymlinks(string(home)); err == nil && strings.HasPrefix(location.Top, state+"/") {
		location.Top = card.Checkout
	}
	git := repo.Open(location, a.env)
	p = api.UpParams{Checkout: location.Top, GitDir: location.Common, Env: a.env, SeatEnv: map[string][]string{}}
	if err := cmp.Or(git.Preflight(ctx), tmux.Installed(a.env)); err != nil {
		return home, p, err
	}
	if p.File, p.Spec, err = a.readSpec(file, location.Top, card.File); err != nil {
		return home, p, err
	}
	if p.Spec.Branch == "" {
		p.Spec.Branch, err = git.CurrentBranch(ctx)
	} else {
		_, err = git.Tip(ctx, p.Spec.Branch)
	}
	for _, seat := range p.Spec.Seats {
		p.SeatEnv[seat.Name] = seat.Env
		err = cmp.Or(err, a.installed(seat))
		if seat.Fallback != nil {
			err = cmp.Or(err, a.installed(seat.Covered()))
		}
	}
	p.Notes = slices.Concat(describe(p.Spec, p.File), missingCopies(p.Spec, p.Checkout), missingFolders(ctx, git, p.Spec))
	return home, p, err
}

// missingCopies warns of `copy:` paths that are not there. That is no error, since the file is shared and those are not.
func missingCopies(s rig.Spec, checkout string) (notes []string) {
	for _, path := range s.Copy {
		if _, err := os.Lstat(filepath.Join(checkout, path)); err != nil && !strings.ContainsAny(path, "*?[") {
			notes = append(notes, fmt.Sprintf("`copy:` names %s, which your checkout does not have, so the seats go without it.", path))
		}
	}
	return notes
}

// missingFolders warns of each `dir:` that the branch lacks. A task may yet add it.
func missingFolders(ctx context.Context, git *repo.Repo, s rig.Spec) (notes []string) {
	for i, seat := range s.Seats {
		if seat.Dir != "" && (i == 0 || s.Seats[i-1].Group != seat.Group) && !git.HasFolder(ctx, s.Branch, seat.Dir) {
			notes = append(notes, fmt.Sprintf("%s has no folder %s, so %s starts at the root of its worktree.", s.Branch, seat.Dir, seat.Group))
		}
	}
	return notes
}

func (a *app) installed(seat rig.Seat) error {
	contract := all.For(seat.Harness).Contract()
	if contract.Program == "" {
		return nil
	}
	if _, err := slices.Concat(a.env, seat.Env).LookPath(contract.Program); err != nil {
		return fmt.Errorf("The seat %s needs `%s`, which is not on PATH. Install it (`%s`), or give the seat another harness.", seat.Name, contract.Program, contract.Install)
	}
	return nil
}

// readSpec takes the file given, or the checkout's, or the one last applied, or else makes the default team.
func (a *app) readSpec(given, checkout, last string) (string, rig.Spec, error) {
	file, data, err := rigFile(given, checkout, last)
	if err != nil {
		return "", rig.Spec{}, err
	}
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return "", rig.Spec{}, err
	}
	defer root.Close()
	if file == "" {
		team, err := spec.Default(filepath.Base(checkout), all.Installed(a.env), root.FS())
		return "", team, err
	}
	if spec.IsRigSpec(data) {
		imported, err := importSpec(file, data, checkout)
		if err != nil {
			return "", rig.Spec{}, err
		}
		data = imported.YAML
		a.warnLeft(imported.Left)
	}
	if other := filepath.Join(checkout, "rig.yml"); given == "" && file == filepath.Join(checkout, "rig.yaml") {
		if _, err := os.Stat(other); err == nil {
			a.warn("There is a rig.yml too, which is not read. Keep only one of the two.")
		}
	}
	path, _ := filepath.Abs(file)
	parsed, err := spec.Parse(strings.TrimPrefix(file, checkout+"/"), data, filepath.Base(checkout), root.FS())
	return path, parsed, err
}

// rigFile reads the file given, or the checkout's, or the one last applied. Its name is empty if there is none.
func rigFile(given, checkout, last string) (string, []byte, error) {
	files := []string{filepath.Join(checkout, "rig.yaml"), filepath.Join(checkout, "rig.yml"), last}
	if given != "" {
		files = []string{given}
	}
	for _, file := range files {
		data, err := readUpTo(file, rig.MaxText)
		if errors.Is(err, fs.ErrNotExist) && given == "" {
			continue
		}
		if err != nil {
			return "", nil, rig.Invalidf("The rig file cannot be read: %v.", err)
		}
		return file, data, nil
	}
	return "", nil, nil
}

// describe says what the rig will do, so that no default comes as a surprise.
func describe(s rig.Spec, file string) []string {
	var seats []string
	for _, seat := range s.Seats {
		seats = append(seats, fmt.Sprintf("%s (%s)", seat.Name, seat.Harness))
	}
	notes := []string{fmt.Sprintf("Team of %s, from %s: %s.", s.Name, filepath.Base(file), strings.Join(seats, ", "))}
	if file == "" {
		notes[0] = fmt.Sprintf("No rig.yaml, so rig chose the team: %s.", strings.Join(seats, ", "))
	}
	for _, seat := range s.Seats {
		note := fmt.Sprintf("%s runs %s, from %s.", seat.Group, spec.Choice{Model: seat.Model, Effort: seat.Effort}, seat.Origin)
		if seat.Origin != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if !s.Has(rig.RoleOwner) {
		return append(notes, "It has no owner, so it takes messages but no tasks.")
	}
	for _, budget := range []rig.Spending{s.Budget.Task, s.Budget.Day} {
		if budget.Cost > 0 && budget.Tokens == 0 && slices.ContainsFunc(s.Seats, func(seat rig.Seat) bool { return seat.Runs(rig.HarnessCodex) }) {
			notes = append(notes, fmt.Sprintf("Codex reports no cost, so the budget of %s does not count it. Add tokens, as in [2M, %[1]s].", budget))
		}
	}
	if len(s.Setup) > 0 {
		notes = append(notes, "Setup: "+strings.Join(s.Setup, "; "))
	}
	if len(s.Checks) == 0 {
		notes = append(notes, "Work will be reviewed but unchecked: list your tests under `checks:` in rig.yaml.")
	} else {
		notes = append(notes, "Checks: "+strings.Join(s.Checks, "; "))
	}
	when := "when you run `rig land`"
	if s.Land == rig.LandAuto {
		when = "by itself"
	}
	if s.Land == rig.LandPR {
		return append(notes, fmt.Sprintf("Approved work is pushed, and becomes a pull request onto %s.", s.Branch))
	}
	return append(notes, fmt.Sprintf("Approved work lands on %s %s.", s.Branch, when))
}
