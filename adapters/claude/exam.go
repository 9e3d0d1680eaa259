package claude

import (
	"context"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// Examine implements adapters.Examiner.
func (a Adapter) Examine(ctx context.Context, env proc.Env, repo string) []adapters.Finding {
	s := session{launch: adapters.Launch{Env: env, Dir: "/", Probe: true}}
	user := readSettings(adapters.Launch{Env: env, Repo: repo})
	billed := user.apply(s.billed(ctx), rig.Seat{})
	account := adapters.Finding{Name: "login", Status: adapters.Fail, Detail: "not logged in", Fix: "claude auth login"}
	if l := s.askLogin(ctx, billed); l.LoggedIn && l.Method != "" {
		account = adapters.Finding{Name: "login", Status: adapters.OK, Detail: "billing: " + l.account(billed).String()}
	}
	findings := []adapters.Finding{account}
	if problem, fix := managedObstacle(managedDir()); problem != "" {
		findings = append(findings, adapters.Finding{Name: "policy", Status: adapters.Fail, Detail: problem, Fix: fix})
	}
	if repo == "" {
		return findings
	}
	trust := adapters.Finding{Name: "trust", Status: adapters.OK, Detail: "it trusts this repository"}
	if !user.state.Trusted {
		trust.Status, trust.Detail, trust.Fix = adapters.Warn, "its seats will wait until you say that you trust this repository", "cd "+proc.Quote(repo)+" && claude"
	}
	return append(findings, trust)
}
