package handoff

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"rig/rig"
)

// frozen is a document of version 1, which every later rig has to read.
func frozen(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func code(err error) Code {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Code
	}
	return ""
}

func TestAFrozenDocumentReadsWholeHoweverItWasSaved(t *testing.T) {
	clean := frozen(t)
	for _, saved := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n", strings.Join(strings.Fields(clean), "")} {
		if d, err := Parse([]byte(saved)); err != nil || string(d.Bytes()) != clean {
			t.Errorf("got %v and\n%s", err, d.Bytes())
		}
	}
}

func TestADocumentIsReadStrictly(t *testing.T) {
	for _, c := range []struct {
		old, new, says string
		code           Code
	}{
		{`"kind"`, `"approval": {"seat": "checker"}, "kind"`, "unknown", SchemaInvalid},
		{`"findingsContentHash": "",`, ``, "missing", SchemaInvalid},
		{`"findingsContentHash": ""`, `"findingsContentHash": null`, "null", SchemaInvalid},
		{`"level": 3`, `"level": 1, "level": 3`, "repeated", SchemaInvalid},
		{`"level"`, `"Level"`, "unknown", SchemaInvalid},
		{`"level": 3`, `"level": "3"`, "level", SchemaInvalid},
		{`"level": 3`, `"level": 0`, "level", SchemaInvalid},
		{`"schemaVersion": 1`, `"schemaVersion": 2, "more": 1`, "upgrade rig", SchemaInvalid},
		{`rig-task-handoff`, `portable-step-handoff`, "kind", SchemaInvalid},
		{`0b9c1f0e-`, `../../x-`, "taskId", SchemaInvalid},
		{`"a0b1c2d3e4f5061728394a5b6c7d8e9f00112233"`, `"--all"`, "base", SchemaInvalid},
		{`"5f1d3c0a9b8e7d6c5b4a39281706f5e4d3c2b1a0"`, `"HEAD"`, "gitHeadBeforeHandoff", SchemaInvalid},
		{`rig/T4`, `+main`, "branch", SchemaInvalid},
		{`"codex"`, `"me"`, "harnesses", SchemaInvalid},
		{`"reviewed"`, `"not_planned"`, "planContentHash", SchemaInvalid},
		{`STEP-007`, `../STEP-007`, "no STEP's id", InvalidStepID},
		{"}\n}", "}\n}{}", "invalid character", SchemaInvalid},
		{"}\n}", "}\n}" + strings.Repeat(" ", maxDocument), "over 32 KB", SchemaInvalid},
	} {
		_, err := Parse([]byte(strings.Replace(frozen(t), c.old, c.new, 1)))
		if code(err) != c.code || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.40q: got %v, want %s and %q", c.new, err, c.code, c.says)
		}
	}
}

func TestPapersComeBackAsTheyWereWritten(t *testing.T) {
	longest := strings.Repeat("ж", rig.MaxText/2)
	facts, written, err := describe(rig.Task{Plan: &rig.Plan{Text: "Шаг 1  \r\nШаг 2\r\n"}}, longest)
	files := fstest.MapFS{}
	for name, data := range written {
		files[folder+"/"+name] = &fstest.MapFile{Data: data}
	}
	papers, readErr := readPapers(files, facts)
	if err != nil || readErr != nil || papers != (Papers{Task: longest, Plan: "Шаг 1  \nШаг 2"}) || facts.PlanStatus != PlanUnreviewed {
		t.Fatalf("got the plan %q as %s: %v, %v", papers.Plan, facts.PlanStatus, err, readErr)
	}
	files[folder+"/"+taskFile].Data = []byte(longest + "!")
	if _, err := readPapers(files, facts); err == nil {
		t.Error("a text over the limit was read")
	}
	if _, _, err := describe(rig.Task{Notes: []rig.Note{{Text: "More"}}}, longest); code(err) != NotPublishable {
		t.Errorf("a text over the limit was written: %v", err)
	}
}

func FuzzHandoffDocument(f *testing.F) {
	f.Add([]byte(frozen(f)))
	f.Add([]byte(`{"schemaVersion": 1, "source": {"follows": [null]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := Parse(data)
		if err != nil {
			if code(err) == "" {
				t.Fatalf("no code: %v", err)
			}
			return
		}
		if again, err := Parse(d.Bytes()); err != nil || !reflect.DeepEqual(again, d) {
			t.Fatalf("%+v came back as %+v, %v", d, again, err)
		}
		if names := d.TaskID + d.StepID + d.Source.Work + d.Source.Base + d.Source.Branch; strings.ContainsAny(names, " \n\x00:+^~@$'\"") || d.Source.Branch[0] == '-' {
			t.Fatalf("it took %q", names)
		}
	})
}
