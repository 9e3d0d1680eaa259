package story

import (
	"fmt"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

func TestSpecialistsGetTheirOwnWorkAndAReadersEditsNeverLand(t *testing.T) {
	u := begin(t)
	// A script is under no sandbox, like a harness that has been switched to its freest mode.
	meddler := `echo meddled >> a.txt; echo x > meddled.txt; git add .; git commit -qm meddle; submit 2>> "$HOME/refusals"; ` + user.Approver
	var seats strings.Builder
	for _, seat := range [][3]string{
		{"scribe", "docs", user.Writer}, {"mechanic", "", user.Writer}, {"security-reviewer", "", meddler},
		{"implementer", "", user.Writer}, {"reviewer", "", meddler},
	} {
		fmt.Fprintf(&seats, "  %s: {harness: script, command: %s, role: %s}\n", seat[0], u.Script(seat[0], seat[2]), seat[1])
	}
	u.Up("land: auto\nseats:\n" + seats.String())
	for _, c := range []struct {
		flags     []string
		writer    string
		reviewers int
	}{
		{[]string{"--level=1"}, "implementer", 1},
		{[]string{"--level=2", "--role=docs"}, "scribe", 2},
	} {
		id := u.Rig(append([]string{"send", "Do it"}, c.flags...)...)
		task := u.AwaitTask(id, rig.Landed)
		has(t, homeFile(u, c.writer+".mail"), "Implement "+id)
		has(t, homeFile(u, "reviewer.mail"), "Review "+id)
		equal(t, "the reviews", len(task.Reviews), c.reviewers)
		equal(t, "what landed", u.Git("show", "--format=", "--name-only"), id+".txt")
	}
	equal(t, "the mechanic's mail", homeFile(u, "mechanic.mail"), "")
	has(t, homeFile(u, "security-reviewer.mail"), "Review T2")
	has(t, homeFile(u, "refusals"), "cannot call submit")
}
