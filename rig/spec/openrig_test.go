package spec_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"rig/rig"
	"rig/rig/spec"
)

const squad = `version: "0.2"
name: bakery
summary: Bakes the site.
culture_file: WAYS.md
services: {kind: compose, compose_file: compose.yaml}
startup:
  files: [{path: lost.md}, {path: ../secret.md}]
pods:
  - id: Web
    startup:
      files: [{path: notes/web.md, delivery_hint: send_text}, {path: notes/web.md, delivery_hint: skill_install}]
    members:
      - {id: impl2, runtime: claude-code, model: opus, cwd: site, agent_ref: "local:agents/baker", profile: fast}
      - id: second
        runtime: codex
        agent_ref: local:../../agents/code-reviewer
        cwd: ../..
        restore_policy: relaunch_fresh
        startup:
          actions:
            - {type: send_text, value: "Say $(hello)", applies_on: [fresh_start]}
            - {type: slash_command, value: /compact}
      - {id: shell, runtime: terminal, agent_ref: "builtin:terminal", profile: none, cwd: .}
      - {id: artist, runtime: codex, agent_ref: "local:agents/gone", model: "", label: ""}
    edges: [{kind: delegates_to, from: impl2, to: second}]
edges: []
`

var (
	webNote    = "The site is static.\n\n\tIt has no server, and " + strings.Repeat("never ", 10) + "will."
	squadFiles = fstest.MapFS{
		"WAYS.md":                 {Data: []byte(wide(binary.LittleEndian, "Be brief.\r\nBe kind.\r\n"))},
		"notes/web.md":            {Data: []byte(webNote)},
		"agents/baker/agent.yaml": {},
	}
)

func importSpec(text string, files fstest.MapFS) (spec.Imported, error) {
	return spec.Import("f", []byte(text), spec.Origin{Files: files, Dir: "/specs/bakery", Checkout: "/shop"})
}

func imported(t *testing.T, text string, files fstest.MapFS) spec.Imported {
	t.Helper()
	out, err := importSpec(text, files)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestImportCarriesOverOrSaysSo(t *testing.T) {
	out := imported(t, squad, squadFiles)
	team := parse(t, string(out.YAML))
	equal(t, "name", team.Name, "bakery")
	equal(t, "culture", team.Standing, []string{"Be brief.\nBe kind."})
	seat := func(name string, role rig.Role, harness rig.Harness) rig.Seat {
		return rig.Seat{Name: name, Group: name, Pod: "web", Role: role, Harness: harness, Access: rig.AccessWrite, Standing: []string{webNote}}
	}
	want := []rig.Seat{
		seat("web-impl2", rig.RoleOwner, rig.HarnessClaude), seat("web-second", rig.RoleChecker, rig.HarnessCodex),
		seat("web-shell", rig.RoleNone, rig.HarnessTerminal), seat("web-artist", rig.RoleNone, rig.HarnessCodex),
	}
	want[0].Model, want[0].Dir, want[1].Startup, want[2].Standing = "opus", "site", []string{"Say $(hello)"}, nil
	equal(t, "seats", team.Seats, want)
	equal(t, "copies of the pod's text", strings.Count(string(out.YAML), "The site is static."), 1)

	notes := []string{
		`f:5: "services"`, `f:7: the file "lost.md" is left out. It is missing`, `f:7: the file "../secret.md" is left out. It is outside`,
		`f:11: the skill`, `f:13: the agent "local:agents/baker" is left out`, `f:13: the profile "fast"`,
		`f:16: the agent "local:../../agents/code-reviewer" is outside`, `f:17: the working folder "../.."`, `f:18: the restore policy`,
		`f:22: the action "slash_command"`, `f:23: web-shell is a shell`, `f:24: web-artist matches no role`,
		`f:24: the agent "local:agents/gone" is missing`, `f:25: "edges"`,
	}
	if len(out.Left) != len(notes) {
		t.Fatalf("left out:\n%s", strings.Join(out.Left, "\n"))
	}
	for i, note := range notes {
		equal(t, "note", fmt.Sprintf("%.*s", len(note), out.Left[i]), note)
	}
	equal(t, "which is a RigSpec", []bool{spec.IsRigSpec([]byte(squad)), spec.IsRigSpec(out.YAML)}, []bool{true, false})
}

func members(list string) string { return "pods: [{id: p, members: [" + list + "]}]" }

func TestImportInfersRoles(t *testing.T) {
	for keys, want := range map[string]rig.Role{
		"id: owner": rig.RoleOwner, "id: QA": rig.RoleChecker, "id: qa-lead": rig.RoleChecker, "id: dev_lead": rig.RoleLead,
		"id: r1, agent_ref: 'path:/a/architect/'": rig.RolePlanner, "id: impl, role: reviewer": rig.RoleChecker,
		"id: planet, agent_ref: 'local:review/writer'": rig.RoleNone,
	} {
		team := parse(t, string(imported(t, members("{runtime: codex, "+keys+"}"), nil).YAML))
		equal(t, keys, team.Seats[0].Role, want)
		equal(t, keys+": an added checker", len(team.Seats) == 2, want == rig.RoleOwner)
	}
}

func TestImportPlacesWorkingFolders(t *testing.T) {
	for cwd, want := range map[string]string{".": "rigs/a", "../..": "", "../../web": "web", "/shop/web": "web", "/srv": "", "../../..": "", "~/x": "", "../../.git": ""} {
		out, err := spec.Import("f", []byte(members("{id: qa, runtime: codex, cwd: "+cwd+"}")), spec.Origin{Dir: "/shop/rigs/a", Checkout: "/shop"})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, cwd, parse(t, string(out.YAML)).Seats[0].Dir, want)
		equal(t, cwd+" is listed", len(out.Left) == 1, want == "" && cwd != "../..")
	}
}

func TestImportRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"pods: []": "needs pods with members", "- a": "not a list", members("{id: a}"): "has no runtime", members("{runtime: codex}"): `no "id"`,
		members("{id: a, runtime: gemini}"): `unknown value "gemini"`, members("{id: a, runtime: codex, model: --yolo}"): "option",
		"version: 1\n" + members("{id: a, runtime: codex}"): "rig reads RigSpec 0.2", "pods:\n\t- id: a": "f:2: this line is indented with a tab",
	} {
		if _, err := importSpec(text, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// Whatever is imported has to start, and to hold nothing that rig would run.
func FuzzImport(f *testing.F) {
	f.Add(squad, "Be brief.")
	f.Add("culture_file: WAYS.md\nsummary: \"a\\u2028checks: [x]\"\n"+members("{id: 'é', runtime: codex}, {id: '!', runtime: codex, role: dev}"), "a\n  b\u0085\n#c: !d")
	f.Fuzz(func(t *testing.T, text, culture string) {
		out, ok := readsAlike(t, text, func(data []byte) (spec.Imported, error) {
			out, err := importSpec(string(data), fstest.MapFS{"WAYS.md": {Data: []byte(culture)}})
			return spec.Imported{YAML: out.YAML}, err
		})
		if !ok {
			return
		}
		team, err := spec.Parse("out", out.YAML, "shop", nil)
		if err != nil {
			t.Fatalf("%v\n%s", err, out.YAML)
		}
		runs := fmt.Sprint(team.Checks, team.Setup, team.Copy, team.Bench, team.Notify)
		equal(t, "what is run", runs, "[] [] []")
		for _, seat := range team.Seats {
			if seat.Command != "" || len(seat.Args)+len(seat.Env)+len(seat.Allow) > 0 || !seat.Harness.Vendor() && len(seat.Startup) > 0 {
				t.Errorf("it made the seat %+v", seat)
			}
		}
		if clean, _ := rig.CleanText("", culture); clean != "" && strings.HasPrefix(text, "culture_file: WAYS.md\ns") && len(team.Standing) > 0 {
			equal(t, "the culture", team.Standing[0], clean)
		}
	})
}
