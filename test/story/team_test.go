package story

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

// team is a rig of puppets, by seat name.
type team map[string]*user.Puppet

// muster starts a rig. A seat is "NAME" or "NAME ROLE" for a puppet, or else a line of YAML.
func muster(u *user.User, more string, seats ...string) team {
	puppets, file := team{}, "seats:\n"
	for _, seat := range seats {
		if name, role, named := strings.Cut(seat, " "); !strings.Contains(seat, ":") {
			if puppets[name] = u.Puppet(name); !named {
				role = name
			}
			seat = fmt.Sprintf("%s: {role: %s, %s}", name, role, user.PuppetSeat)
		}
		file += "  " + seat + "\n"
	}
	u.Up(file + more)
	return puppets
}

// scripted is a seat for muster that needs no steering.
func scripted(u *user.User, name, role string, count int, body string) string {
	return fmt.Sprintf("%s: {role: %s, count: %d, harness: script, command: %s}", name, role, count, u.Script(name, body))
}

func writers(u *user.User, count int) string {
	return scripted(u, "owner", "owner", count, user.Writer)
}

func approver(u *user.User) string { return scripted(u, "checker", "checker", 1, user.Approver) }

// call is the shell line that calls a tool with these arguments.
func call(tool string, args any) string {
	data, _ := json.Marshal(args)
	return user.Call(tool, string(data))
}

func defect(text, severity string) rig.Finding {
	return rig.Finding{Kind: rig.Defect, File: "a.txt", Line: 1, Text: text, Severity: severity, Evidence: "I read it."}
}

// verdict rules on what the brief names: a rejection if there is a defect among the findings.
func verdict(brief rig.Message, findings ...rig.Finding) rig.Verdict {
	v := rig.Verdict{Candidate: brief.Candidate, Decision: rig.Approve, Summary: "It works.", Findings: findings}
	for _, finding := range findings {
		if finding.Kind == rig.Defect {
			v.Decision, v.Summary = rig.Reject, "It is wrong."
		}
	}
	return v
}

// rule has a seat take its next brief and give a verdict on it, and returns the brief's text.
func rule(seat *user.Puppet, kind rig.Kind, findings ...rig.Finding) string {
	brief := seat.Next(kind)
	seat.Do(call("verdict", verdict(brief, findings...)))
	return brief.Text
}

// write has an owner take its next brief and submit an edit, and returns the brief's text.
func write(owner *user.Puppet, kind rig.Kind, edit string) string {
	brief := owner.Next(kind)
	owner.Submit(edit)
	return brief.Text
}

// report is `rig report`, which a failing test shows.
func report(t *testing.T, u *user.User, id string) string {
	t.Helper()
	text := u.Rig("report", id)
	t.Log(text)
	return text
}

// history lists the subjects on main, oldest first, once it has seen that they form a line.
func history(t *testing.T, u *user.User) string {
	t.Helper()
	equal(t, "merges", u.Git("rev-list", "--merges", "main"), "")
	return strings.ReplaceAll(u.Git("log", "--reverse", "--format=%s", "main"), "\n", ", ")
}
