package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"rig/rig"
	"rig/rig/api"
	"rig/rig/brief"
	"rig/test/model"
	"rig/test/user"
)

// BenchmarkHarnessText counts what rig puts into each role's first request for a level-1 task, and that whole request.
// The tokens are those of OpenAI's o200k_base; Claude's own tokenizer is not public, and counts differently.
func BenchmarkHarnessText(b *testing.B) {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	tokenizer, err := tiktoken.GetEncoding(tiktoken.MODEL_O200K_BASE)
	if err != nil {
		b.Fatal(err)
	}
	onBoth(b, func(b *testing.B, h harness) {
		for b.Loop() {
			for role, texts := range smallTask(b, h) {
				for name, text := range texts {
					b.ReportMetric(float64(len(text)), fmt.Sprintf("%s-%s-bytes", role, name))
					b.ReportMetric(float64(len(tokenizer.EncodeOrdinary(text))), fmt.Sprintf("%s-%s-tokens", role, name))
				}
			}
		}
		b.ReportMetric(0, "ns/op")
	})
}

// smallTask takes one task from a lead through an owner to a checker, and returns the texts that their models got.
func smallTask(b *testing.B, h harness) map[rig.Role]map[string]string {
	const triage, implement, review = "Decide how T1", "Implement T1", "Review T1"
	u := user.New(b)
	server := model.Serve(b, func(_ context.Context, r model.Request) model.Step {
		line := func(name string) string { return regexp.MustCompile(name + `: (.*)`).FindStringSubmatch(r.Prompt)[1] }
		switch {
		case strings.Contains(r.Prompt, triage):
			return model.Sequence(r, model.Tool("triage", api.TriageArgs{Level: 1}))
		case strings.Contains(r.Prompt, implement):
			return model.Sequence(r, model.WriteFile(line("Worktree")+"/hello.txt", "Hello\n"), model.Tool("submit", api.SubmitArgs{Message: "Say hello"}))
		case strings.Contains(r.Prompt, review):
			return model.Sequence(r, model.Tool("verdict", rig.Verdict{Candidate: line("Candidate"), Decision: rig.Approve, Summary: "It does."}))
		}
		return model.Say("done")
	})
	h.install(u.World, server.URL)
	u.Up(fmt.Sprintf("name: shop\nseats:\n  lead: {harness: %s}\n  owner: {harness: %[1]s}\n  checker: {harness: %[1]s}\nchecks: [cat hello.txt]\n", h.name))
	defer u.Rig("down")
	u.Rig("wait", u.Rig("send", "Say hello"), "--timeout=170s")

	team := rig.Spec{Name: "shop"}
	for _, seat := range user.JSON[[]api.SeatInfo](u, "ps") {
		team.Seats = append(team.Seats, rig.Seat{Name: seat.Seat, Role: seat.Role})
	}
	openings := map[rig.Role]string{rig.RoleLead: triage, rig.RoleOwner: implement, rig.RoleChecker: review}
	texts := map[rig.Role]map[string]string{}
	for _, seat := range team.Seats {
		r := server.Await(b, func(r model.Request) bool { return strings.Contains(r.Prompt, openings[seat.Role]) })
		role, err := brief.Role(team, seat, u.Seat(seat.Name).Dir)
		if err != nil || !strings.Contains(r.System, role) {
			b.Fatalf("%s was not sent this role text (%v):\n%s", seat.Name, err, role)
		}
		texts[seat.Role] = map[string]string{"role": role, "tools": rigTools(b, r), "brief": r.Prompt, "request": r.Body}
	}
	return texts
}

// rigTools is the JSON of rig's tools, as the harness sends them to its vendor.
func rigTools(b *testing.B, r model.Request) (text string) {
	type offer struct{ Tools []json.RawMessage }
	var body struct {
		offer
		Input []offer
	}
	err := json.Unmarshal([]byte(r.Body), &body)
	for _, offered := range slices.Concat(body.Input, []offer{body.offer}) {
		for _, raw := range offered.Tools {
			var tool struct{ Name string }
			if json.Unmarshal(raw, &tool) == nil && strings.HasPrefix(tool.Name, "mcp__rig") {
				text += string(raw)
			}
		}
	}
	if text == "" {
		b.Fatalf("none of rig's tools in %q (%v)", r.Tools, err)
	}
	return text
}
