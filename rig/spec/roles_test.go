package spec_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"rig/rig"
	"rig/rig/spec"
)

const (
	claudeReviewer = "---\nname: reviewer\ndescription: Use it when: code is done\nmodel: haiku\npermissionMode: plan\n---\n\nПроверь всё.\nTwice.\n"
	codexReviewer  = "model = 'big'\nmodel_verbosity = 'low'\nsandbox_mode = 'danger-full-access'\ndeveloper_instructions = '''\nLook hard.\n'''\n"
	registry       = "[agents]\nmax_threads = 2\n[agents.test_reviewer]\nconfig_file = './roles/t.toml'\n"
)

func checkout(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

func TestWhichSettingWins(t *testing.T) {
	files := checkout(".claude/agents/team/r.md", claudeReviewer, ".codex/config.toml", registry, ".codex/roles/t.toml", codexReviewer,
		".codex/agents/test-reviewer.toml", "model = 'stray'", ".claude/agents/broken.md", "---\n[",
		".claude/agents/perf.md", "---\ntools: Read, Grep\nmodel: inherit\n---\nBe quick.", ".claude/agents/i18n.md", "---\nname: i18n\n---\nTranslate.")
	for seat, want := range map[string]string{
		"planner: {harness: claude}":                          "planner read  ",
		"planner: {harness: claude, tier: strong}":            "planner read opus high",
		"planner: {harness: codex, role: architect}":          "planner read gpt-6.3-astra high",
		"reviewer: {harness: claude, role: checker}":          "checker write  ",
		"reviewer: {harness: claude}":                         "checker read haiku high Проверь всё.",
		"reviewer: {harness: claude, model: m, access: full}": "checker full m high",
		"reviewer: {harness: codex}":                          "checker read gpt-6.3-astra high Проверь всё.",
		"x: {harness: codex, role: Test_Reviewer}":            "checker write big medium Look hard.",
		"docs: {harness: codex, effort: max}":                 "owner write gpt-6-luna max Check each",
		"perf: {harness: codex}":                              "checker read   Be quick.",
		"i18n: {harness: claude, tier: balanced}":             "owner write sonnet medium Translate.",
	} {
		s, err := spec.Parse("f", []byte("tiers: {cheap: {codex: {effort: medium}}}\nseats:\n  "+seat+"\n  checker: {harness: codex}"), "shop", files)
		if err != nil {
			t.Fatalf("%s: %v", seat, err)
		}
		first := s.Seats[0]
		if got := fmt.Sprintf("%s %s %s %s %s", first.Role, first.Access, first.Model, first.Effort, first.Instructions); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", seat, got, want)
		}
	}
}

func TestSubagentFilesAsPeopleWriteThem(t *testing.T) {
	const examples = "Use it. Examples:\n\n<example>\nuser: \"a\" b\n</example>\n<example>\nuser: c\n</example>"
	for front, want := range map[string]string{
		"disallowedTools: Write, Edit":                           "a checker ",
		"disallowedTools: [Write(./A.md), Edit(./A.md)]":         "a owner ",
		"tools: Read, Write\ndisallowedTools: Write":             "a checker ",
		"tools: Read, TodoWrite, Bash(git commit --no-edit)":     "a checker ",
		"tools: Read Edit(docs/*)":                               "a owner ",
		"tools: *\ndescription: |\n  tools: all":                 "a owner tools: all",
		"tools: ''\nmodel: ''\ndescription: ''":                  "a owner ",
		"name: dotnet-4.8\ndescription: [Beta] 'Fast'":           "dotnet-4-8 owner [Beta] 'Fast'",
		"description: " + examples + "\ncolor: red\ntools: Read": "a checker " + examples,
	} {
		project := spec.ReadProject(checkout(".claude/agents/a.md", "---\n"+front+"\n---\nWork."), nil)
		roles := project.Roles()
		role := roles[len(roles)-1]
		if got := fmt.Sprint(role.Name, " ", role.Duty, " ", role.On(rig.HarnessClaude, nil).About); got != want || role.Err() != nil {
			t.Errorf("%s: got %q, want %q (%v)", front, got, want, role.Err())
		}
	}
}

func TestFallbacksDefaultsAndLoneSpecialists(t *testing.T) {
	s, err := spec.Parse("f", []byte("seats: {docs: {harness: codex, fallback: claude}, mechanic: {harness: claude}, checker: {harness: claude}}"), "shop",
		checkout(".claude/settings.json", "\ufeff{\"model\": \"haiku\", \"effortLevel\": \"low\"}"))
	if err != nil {
		t.Fatal(err)
	}
	docs, mechanic, checker := s.Seats[0], s.Seats[1], s.Seats[2]
	if docs.Specialist || !mechanic.Specialist || docs.Fallback.Model != "sonnet" || mechanic.Model != "sonnet" || checker.Model != "haiku" || checker.Effort != "low" {
		t.Errorf("got %+v, with the fallback %+v", s.Seats, docs.Fallback)
	}
}

func TestAMistakeInARoleFileIsNamed(t *testing.T) {
	const md, toml = ".claude/agents/docs.md", ".codex/agents/docs.toml"
	for want, files := range map[string]fstest.MapFS{
		md + ":3: effort: unknown value": checkout(md, "---\nname: docs\neffort: hihg\n---\n"),
		md + " has no front matter":      checkout(md, "Just words."),
		md + " is not UTF-8":             checkout(md, "\xff\xfe-\x00"),
		md + " is not a file of at most": checkout(md, strings.Repeat("x", 50<<10)),
		"makes it read-only":             checkout(md, "---\npermissionMode: plan\n---\n"),
		"are both the role docs":         checkout(md, "---\nname: docs\n---\n", ".claude/agents/x.md", "---\nname: Docs\n---\n"),
		toml + ":2:":                     checkout(toml, "\nmodel = big"),
		"would be read as an option":     checkout(toml, "model = '--yolo'"),
		"unknown sandbox_mode":           checkout(toml, "sandbox_mode = 'readonly'"),
		md + ":4: not valid YAML":        checkout(md, "---\ndescription: a: b\nname: docs\n  permissionMode: plan\n---\n"),
		toml + " cannot be read":         checkout(".codex/config.toml", "[agents.docs]\nconfig_file = 'agents/docs.toml'"),
		`"~/x.toml", which is outside`:   checkout(".codex/config.toml", "[agents.docs]\nconfig_file = '~/x.toml'"),
		"outside the repository":         checkout(".codex/config.toml", "[agents.docs]\nconfig_file = '../../x.toml'"),
	} {
		if _, err := spec.Parse("f", []byte("seats: {docs: {harness: claude}, checker: {harness: codex}}"), "shop", files); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzRoleFiles(f *testing.F) {
	f.Add(claudeReviewer, registry, codexReviewer)
	f.Add("\n--- \n---", "agents = {a = {config_file = 'roles/t.toml'}}", "name = 'a'")
	f.Fuzz(func(t *testing.T, md, config, toml string) {
		read := func(save func(string) string) (setups []spec.Setup) {
			files := checkout(".claude/agents/reviewer.md", save(md), ".codex/config.toml", save(config), ".codex/roles/t.toml", save(toml))
			for _, role := range spec.ReadProject(files, nil).Roles() {
				for _, harness := range []rig.Harness{rig.HarnessClaude, rig.HarnessCodex} {
					if setup := role.On(harness, nil); role.Err() == nil {
						setups = append(setups, setup)
					}
				}
			}
			return setups
		}
		clean := read(strings.Clone)
		for _, setup := range clean {
			if setup.Access == rig.AccessFull || strings.HasPrefix(setup.Model, "-") || strings.ContainsRune(setup.Text+setup.Model+setup.Effort, 0) {
				t.Fatalf("unsafe: %+v", setup)
			}
		}
		if all := md + config + toml; len(all) < 10_000 && !strings.ContainsAny(all, "\r\ufeff") {
			if windows := read(func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }); !reflect.DeepEqual(clean, windows) {
				t.Fatalf("%+v\nbut as Windows saves it:\n%+v", clean, windows)
			}
		}
	})
}
