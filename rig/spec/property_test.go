package spec_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"rig/rig"
	"rig/rig/spec"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, and win.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "300")
	os.Exit(m.Run())
}

func pick[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "pick") }

// styled builds YAML in whichever style the test draws.
type styled struct{ t *rapid.T }

func (s styled) text(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: pick(s.t, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle)}
}

func (s styled) word(word string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: pick(s.t, word, strings.ToUpper(word))}
}

func (s styled) list(texts []string) *yaml.Node {
	if len(texts) == 1 && pick(s.t, true, false) {
		return s.text(texts[0])
	}
	list := s.collection(yaml.SequenceNode)
	for _, text := range texts {
		list.Content = append(list.Content, s.text(text))
	}
	return list
}

func (s styled) collection(kind yaml.Kind, content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: kind, Content: content, Style: pick(s.t, 0, yaml.FlowStyle)}
}

func TestAnyStyleGivesTheSameSpec(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, want := styled{t}, pairSpec()
		some := func(from ...string) []string {
			return append([]string(nil), rapid.SliceOfN(rapid.SampledFrom(from), 0, 3).Draw(t, "list")...)
		}
		want.Seats, want.Rounds, want.Land = nil, pick(t, 1, 3, 5), pick(t, rig.LandAsk, rig.LandAuto)
		want.Checks = some("true", "go test ./...", "echo a: b # c", "! grep -r 'é, x' .", "[ -f x ]")
		seats := s.collection(yaml.MappingNode)
		for _, name := range append([]string{"checker"}, rapid.SliceOfNDistinct(rapid.StringMatching(`x[a-z0-9_]{0,8}`), 0, 3, rapid.ID).Draw(t, "names")...) {
			seat := rig.Seat{
				Name: name, Group: name, Role: rig.RoleChecker, Harness: pick(t, rig.HarnessClaude, rig.HarnessCodex),
				Access: pick(t, rig.AccessWrite, rig.AccessFull), Args: some("", " a ", "--x=*", "null", "007"),
			}
			if name != "checker" {
				seat.Role = pick(t, rig.RoleOwner, rig.RoleLead, rig.RoleNone)
			}
			count := pick(t, 1, 2, 3)
			seats.Content = append(seats.Content, s.word(name), s.collection(yaml.MappingNode,
				s.word("harness"), s.word(string(seat.Harness)), s.word("role"), s.word(string(seat.Role)),
				s.word("access"), s.word(string(seat.Access)), s.word("count"), s.word(fmt.Sprint(count)), s.word("args"), s.list(seat.Args)))
			for i := range count {
				if count > 1 {
					seat.Name = fmt.Sprintf("%s-%d", name, i+1)
				}
				want.Seats = append(want.Seats, seat)
			}
		}
		data, err := yaml.Marshal(s.collection(yaml.MappingNode, s.word("seats"), seats, s.word("checks"), s.list(want.Checks),
			s.word("rounds"), s.word(fmt.Sprint(want.Rounds)), s.word("land"), s.word(string(want.Land))))
		if err != nil {
			t.Fatal(err)
		}
		text := pick(t, "", "\ufeff", "---\n") + strings.ReplaceAll(string(data), "\n", pick(t, "\n", "\r\n", "  \n\n"))
		got, err := spec.Parse("f", []byte(text), "shop", nil)
		equal(t, text, err, nil)
		equal(t, text, got, want)
	})
}

func TestDamageGivesALine(t *testing.T) {
	example := []byte(read(t, "rig.yaml.example"))
	junk := rapid.OneOf(rapid.SliceOfN(rapid.Byte(), 0, 3), rapid.Map(
		rapid.SampledFrom([]string{"\n", "\r", "\t", ": ", "- ", "[", "{", "&a ", "*a", "<<: ", "! ", "? ", "\"", "\n---\n"}),
		func(s string) []byte { return []byte(s) }))
	rapid.Check(t, func(t *rapid.T) {
		data := slices.Clone(example)
		for range pick(t, 1, 2, 5) {
			at := rapid.IntRange(0, len(data)).Draw(t, "at")
			data = slices.Replace(data, at, min(len(data), at+pick(t, 0, 1, 30)), junk.Draw(t, "junk")...)
		}
		_, err := spec.Parse("f", data, "shop", nil)
		if err == nil {
			return
		}
		var e *spec.Error
		if !errors.As(err, &e) || len(e.Problems) == 0 {
			t.Fatalf("not a spec error: %v", err)
		}
		for _, p := range e.Problems {
			if p.Line < 1 || p.Line > strings.Count(string(example), "\n")+20 || strings.Contains(p.Text, "\n") {
				t.Fatalf("bad problem: %+v", p)
			}
		}
	})
}

func TestNeverASecondCommand(t *testing.T) {
	args := rapid.SliceOfN(rapid.SampledFrom([]string{" ./...", " -v", ` "a;b"`, ` a\&b`, ` "a\""`, " a#b", ` \\`, " "}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		prefixes := [][]string{{"go", "test"}}
		first := "go test" + strings.Join(args.Draw(t, "args"), "")
		second := fmt.Sprintf(pick(t, ";%s", "&%s", "&&%s", "||%s", "|%s", "\n%s", " #\n%s", " $(%s)", " `%s`", ` "$(%s)"`, " <(%s)", " ${a:-$(%s)}"),
			pick(t, "go test", "touch x"))
		wrapper := pick(t, "%s", "/bin/bash -lc '%s'")
		equal(t, first, spec.Allowed(fmt.Sprintf(wrapper, first), prefixes), true)
		equal(t, first+second, spec.Allowed(fmt.Sprintf(wrapper, first+second), prefixes), false)
	})
}
