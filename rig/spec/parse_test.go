package spec_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"rig/rig"
	"rig/rig/spec"
)

// pair takes lines 1 to 3 of a test's file.
const pair = "seats:\n  owner: {harness: codex}\n  checker: {harness: claude}\n"

func parse(t *testing.T, text string) rig.Spec {
	t.Helper()
	s, err := spec.Parse("rig.yaml", []byte(text), "shop", nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal[T any](t interface{ Errorf(string, ...any) }, what string, got, want T) {
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func pairSpec() rig.Spec {
	return rig.Spec{
		Name: "shop", Land: rig.LandAsk, Rounds: 3, CheckJobs: 1, CheckTimeout: 30 * time.Minute, CommitTimeout: 2 * time.Minute,
		StallTimeout: 20 * time.Minute,
		Seats: []rig.Seat{
			{Name: "owner", Group: "owner", Role: rig.RoleOwner, Harness: rig.HarnessCodex, Access: rig.AccessWrite},
			{Name: "checker", Group: "checker", Role: rig.RoleChecker, Harness: rig.HarnessClaude, Access: rig.AccessWrite},
		},
	}
}

func wide(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// spellings are ways to write pair that the schema takes too.
var spellings = map[string]string{
	"list":        "seats:\n  - name: Owner\n    harness: Codex\n  - {name: checker, harness: Claude}\n",
	"claude-code": strings.Replace(pair, "claude", "claude-code", 1),
	"Claude Code": strings.Replace(pair, "claude", "Claude Code", 1),
	"anchors":     "x-base: &a {harness: codex, dir: ./}\nseats:\n  - {<<: *a, name: owner}\n  - {<<: *a, name: checker, harness: claude}\n",
	"nulls":       pair + "name:\nchecks: ~\nrounds: null\nland:\nbudget:\ntiers: {strong: }\n",
}

func TestAsPeopleSaveIt(t *testing.T) {
	for name, text := range spellings {
		equal(t, name, parse(t, text), pairSpec())
	}
	for name, text := range map[string]string{
		"dashes":   "seats:\n  - owner: {harness: codex}\n  - checker: {harness: claude}\n",
		"clean":    pair,
		"CRLF":     strings.ReplaceAll(pair, "\n", "  \r\n\r\n"),
		"BOM":      "\ufeff" + pair,
		"UTF-16LE": wide(binary.LittleEndian, pair),
		"UTF-16BE": wide(binary.BigEndian, pair),
		"capitals": strings.ToUpper(pair),
		"markers":  "---\n" + pair + "---\n",
		"merge":    "seats:\n  owner: &a {harness: codex, count: 1, model: }\n  checker: {<<: [*a], Harness: claude}\n",
	} {
		equal(t, name, parse(t, text), pairSpec())
	}
}

func TestBudgetAndFallback(t *testing.T) {
	for text, want := range map[string]rig.Spending{
		"500000": {Tokens: 500_000}, "1_000": {Tokens: 1000}, "1.1K": {Tokens: 1100}, "2M tokens": {Tokens: 2e6},
		"$5": {Cost: 5}, "2.50 USD": {Cost: 2.5}, "[$.5, 3m]": {Tokens: 3e6, Cost: 0.5},
	} {
		equal(t, text, parse(t, pair+"Budget: {Day: "+text+"}").Budget, rig.Budget{Day: want})
	}
	for text, want := range map[string]rig.Fallback{
		"Codex":          {Harness: rig.HarnessCodex},
		"{billing: API}": {Harness: rig.HarnessClaude, Billing: rig.BillAPI},
		"{harness: codex, model: m, effort: Low, args: -x}": {Harness: rig.HarnessCodex, Model: "m", Effort: "low", Args: []string{"-x"}},
	} {
		equal(t, text, *parse(t, pair+"  lead: {harness: claude, model: opus, fallback: "+text+"}").Seats[2].Fallback, want)
	}
}

func TestValues(t *testing.T) {
	s := parse(t, `
seats:
  lead: {harness: claude, env: {A: 1, a: , B: "x=y"}, args: ["", 1.50]}
  owner: {harness: terminal, role: none}
checks: [true, 42, "! grep x y"]
setup: |
  make
`)
	equal(t, "access", s.Seats[0].Access, rig.AccessRead)
	equal(t, "env", s.Seats[0].Env, []string{"A=1", "a=", "B=x=y"})
	equal(t, "args", s.Seats[0].Args, []string{"", "1.50"})
	equal(t, "role", s.Seats[1].Role, rig.RoleNone)
	equal(t, "checks", s.Checks, []string{"true", "42", "! grep x y"})
	equal(t, "setup", s.Setup, []string{"make"})
}

func TestDefaultName(t *testing.T) {
	for folder, want := range map[string]string{"café v1.2": "café v1.2", "a@b\n": "a-b-", " ": "rig"} {
		s, _ := spec.Parse("f", []byte(pair), folder, nil)
		equal(t, folder, s.Name, want)
	}
}

func TestErrors(t *testing.T) {
	seat := func(settings string) string { return pair + "  x:\n    role: none\n    " + settings + "\n" }
	claude := func(setting string) string { return seat("harness: claude\n    " + setting) }
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"", 1, "the file is empty; start with: seats:"},
		{"# nothing\n", 1, "the file is empty"},
		{strings.Repeat("#\n", 200_000), 1, "over 256 KB"},
		{"- a\n", 1, "not a list"},
		{"name: x\n", 1, "a rig needs seats"},
		{"name: x\nseats: [owner]\n", 2, "needs its name and settings"},
		{"seats:\n- {name: a, harness: codex, role: none}\n- {name: A, harness: codex, role: none}\n", 3, `a seat named "a"`},
		{wide(binary.LittleEndian, pair+"\tlead: {harness: claude}\n"), 4, "tab"},
		{wide(binary.BigEndian, pair+"checks:\n  - ! grep TODO x\n"), 5, "put the value in quotes"},
		{pair + "instructions: " + strings.Repeat("a", 70_000), 4, "64 KB"},
		{"\nseets: {}\n", 2, `unknown key "seets"; did you mean "seats"?`},
		{pair + "---\nname: x\n", 4, "second YAML document"},
		{pair + "\tlead: {harness: claude}\n", 4, "tab"},
		{"seats:\n  owner:\n    harness: codex\n\tmodel: x\nname: x\n", 4, "tab"},
		{pair + " lead: {harness: claude}\nname: x\n", 4, "not valid YAML"},
		{"\n" + pair + " lead: {harness: claude}\nname: x\n", 5, "not valid YAML"},
		{pair + "checks: [a,\n  b]\nsetup: [a, b\nname: x\n", 6, "not valid YAML"},
		{pair + "name: \"x\nland: ask\n", 4, "not valid YAML"},
		{"name: \"x\n" + pair, 1, "not valid YAML"},
		{pair + "name x\nland: ask\n", 4, "not valid YAML"},
		{pair + "checks: echo a: b\n", 4, "quote"},
		{pair + "copy: [*env]\nname: x\n", 4, "quote"},
		{pair + "name: caf\xe9\nland: ask\n", 4, "UTF-8"},
		{pair + "name: a\nName: b\n", 5, `duplicate key "name", first on line 4`},
		{pair + "zzz: 1\n", 4, "use one of: name, seats,"},
		{pair + "model: opus\n", 4, "belongs to a seat"},
		{pair + "lead: {harness: claude}\n", 4, `under "seats:"`},
		{pair + "name: a@b\n", 4, `did you mean "a-b"?`},
		{pair + "name: [a]\n", 4, "expected a single value"},
		{pair + "land: never\n", 4, `unknown value "never"; use one of: ask, auto, pr`},
		{pair + "rounds: 6\n", 4, "from 1 to 5"},
		{pair + "check_jobs: 0\n", 4, "from 1 to"},
		{pair + "check_timeout: 30\n", 4, "like 90s"},
		{pair + "commit_timeout: -1s\n", 4, "positive"},
		{pair + "budget: 5\n", 4, "budget: {task: 2M"},
		{pair + "budget: {week: 5}\n", 4, "task, day"},
		{pair + "budget: {task: 2.5}\n", 4, "dollars like $5"},
		{pair + "budget: {task: '1,000'}\n", 4, "without commas"},
		{pair + "budget: {task: [1,500]}\n", 4, "without commas"},
		{pair + "budget: {day: $5k}\n", 4, "not an amount"},
		{pair + "budget: {day: -$5}\n", 4, "not an amount"},
		{pair + "  lead: {harness: claude, fallback: claude}\n", 4, "the same limit"},
		{pair + "  lead: {harness: claude, fallback: script}\n", 4, "claude, codex"},
		{pair + "  lead: {harness: codex, fallback: {harness: claude, network: true}}\n", 4, "does nothing"},
		{pair + "  lead: {harness: script, command: x, fallback: codex}\n", 4, "does nothing"},
		{pair + "branch: -f\n", 4, "option"},
		{pair + "copy: [a/../../b]\n", 4, "not inside"},
		{pair + "copy: /etc/x\n", 4, "not inside"},
		{pair + "copy: ./.GIT/config\n", 4, "git's own"},
		{pair + "copy: 'a['\n", 4, "glob"},
		{pair + "checks:\n  - a\n  - echo a: b\n", 6, "put it in quotes"},
		{pair + "checks:\n  - [ -f x ]\n", 5, "put it in quotes"},
		{pair + "checks:\n  - ! grep TODO x\n", 5, "put the value in quotes"},
		{pair + "checks:\n  - !grep TODO x\n", 5, "put the value in quotes"},
		{pair + "checks:\n  -\n  - a\n", 5, "empty"},
		{pair + "checks: ['# a']\n", 4, "runs nothing"},
		{pair + "setup: a &&\n", 4, "not POSIX shell"},
		{"seats:\n  owner: {harness: codex, count: 2}\n", 1, "needs another seat to review"},
		{"seats:\n  owner: {harness: codex}\n  cehcker: {harness: codex}\n", 3, `did you mean "checker"?`},
		{"seats:\n  owner: {harness: codex, access: read}\n  checker: {harness: codex}\n", 2, "has to edit"},
		{"seats: &a\n  <<: *a\n", 2, "refers to itself"},
		{pair + "  lead: {<<: 1, harness: claude}\n", 4, "merges mappings"},
		{pair + "  lead: claude\n", 4, "{harness: claude}"},
		{pair + "  lead: {}\n", 4, "has no harness"},
		{pair + "  lead: {harness:claude}\n", 4, "space after the colon"},
		{pair + "  lead: {harness: claude, role: owner}\n", 4, "cannot have the role"},
		{pair + "  lead: {harness: terminal}\n", 4, "typed into a shell"},
		{pair + "  Owner: {harness: claude}\n", 4, "duplicate"},
		{pair + "  a.b: {harness: claude, role: none}\n", 4, `did you mean "a-b"?`},
		{pair + "  " + strings.Repeat("a", 31) + ": {harness: claude, role: none, count: 2}\n", 4, "over 32"},
		{pair + "  lead: {harness: claude, count: 2}\n  Lead-2: {harness: claude, role: none}\n", 5, `named "lead-2"`},
		{pair + "  lead: {harness: claude, count: 100}\n  none: {harness: claude, count: 99}\n", 5, "more than 200"},
		{seat("harnes: claude"), 6, `did you mean "harness"?`},
		{claude("dir: ../x"), 7, "not among the repository's files"},
		{claude("dir: /srv"), 7, "not among"},
		{claude("dir: a/.git"), 7, "not among"},
		{seat("harness: terminal\n    instructions: x"), 7, "does nothing"},
		{seat("harness: cluade"), 6, `did you mean "claude"?`},
		{seat("harness: script"), 4, "nothing to run"},
		{seat("harness: terminal\n    access: full"), 7, "does nothing for a terminal seat"},
		{seat("harness: codex\n    effort: very high"), 7, "single word"},
		{seat("harness: codex\n    network: ture"), 7, `did you mean "true"?`},
		{claude("checks: [a]"), 7, "top level"},
		{claude("command: x"), 7, "does nothing for a claude seat"},
		{claude("network: true"), 7, "does nothing"},
		{claude("effort: hgih"), 7, `did you mean "high"?`},
		{claude("model: --x"), 7, "option"},
		{claude("count: 101"), 7, "from 1 to 100"},
		{claude("allow: go test *"), 7, "no wildcard"},
		{claude(`args: ["\0"]`), 7, "NUL"},
		{claude("env: [A=secret]"), 7, "expected a mapping"},
		{claude("env: {A=secret}"), 7, `"A=..." is not a variable name`},
		{claude("env: {RIG_HOME: x}"), 7, "reserved"},
	} {
		_, err := spec.Parse("rig.yaml", []byte(c.text), "shop", nil)
		var e *spec.Error
		if !errors.As(err, &e) || len(e.Problems) != 1 ||
			!strings.HasPrefix(e.Error(), fmt.Sprintf("rig.yaml:%d: ", c.line)) || !strings.Contains(e.Error(), c.want) {
			t.Errorf("%.200q:\n got %v\nwant one problem on line %d with %q", c.text, err, c.line, c.want)
		}
	}
}

func TestEveryProblemOnce(t *testing.T) {
	_, err := spec.Parse("f", []byte("rounds: 9\nseats:\n  owner: &a {harness: codx}\n  checker: *a\nladn: ask\n"), "shop", nil)
	equal(t, "report", fmt.Sprint(err), `f:1: rounds: "9" is not a whole number from 1 to 5
f:3: harness: unknown value "codx"; did you mean "codex"?
f:5: unknown key "ladn"; did you mean "land"?`)

	_, err = spec.Parse("f", []byte(pair+"checks:\n"+strings.Repeat("  -\n", 50)), "shop", nil)
	if !strings.HasSuffix(fmt.Sprint(err), "\nf:25: and 30 more from here on") {
		t.Errorf("long report: %v", err)
	}
}

func TestNoBreakSpaceIsNamed(t *testing.T) {
	_, err := spec.Parse("f", []byte(pair+"land:\u00a0ask\n"), "shop", nil)
	if !strings.Contains(fmt.Sprint(err), "f:4: this line holds a no-break space") {
		t.Errorf("got %v", err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestExamples(t *testing.T) {
	for _, name := range []string{"rig.yaml.example", "examples/two-codex.yaml", "examples/two-claude.yaml", "examples/mixed-pair.yaml"} {
		t.Run(name, func(t *testing.T) { parse(t, read(t, name)) })
	}
	_, block, _ := strings.Cut(read(t, "docs/rig-yaml.md"), "```yaml\n")
	block, _, _ = strings.Cut(block, "```")
	parse(t, block)
}

func TestNearest(t *testing.T) {
	valid := []string{"owner-1", "checker", "lead", "Plan"}
	for name, want := range map[string]string{
		"cehcker": "checker", "LAED": "lead", "owner": "owner-1", "plan": "Plan", "x": "", "": "", "deploy": "",
	} {
		equal(t, name, spec.Nearest(name, valid), want)
	}
}
