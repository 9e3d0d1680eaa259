package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// front is a document's front matter. Each kind has some of these keys.
type front struct {
	Schema       int        `yaml:"schema"`
	ID           string     `yaml:"id"`
	Status       string     `yaml:"status"`
	Type         string     `yaml:"type"`
	Priority     string     `yaml:"priority"`
	Phase        string     `yaml:"phase"`
	Severity     string     `yaml:"severity"`
	Scope        any        `yaml:"scope"` // only hashed
	DependsOn    list       `yaml:"depends_on"`
	Requirements list       `yaml:"requirements"`
	ADRs         list       `yaml:"adrs"`
	Steps        list       `yaml:"steps"`
	Affects      list       `yaml:"affects"`
	Supersedes   list       `yaml:"supersedes"`
	SupersededBy list       `yaml:"superseded_by"`
	Architecture list       `yaml:"architecture_refs"`
	RiskFlags    list       `yaml:"risk_flags"`
	Plan         StoredPlan `yaml:"plan"`
}

// The values that rig acts on.
const (
	planned    = "planned"
	inProgress = "in_progress"
	blocked    = "blocked"
	completed  = "completed"
	deferred   = "deferred"
	cancelled  = "cancelled"
	accepted   = "accepted"
	open       = "open"
	active     = "active"
	blocking   = "blocking"
	planDraft  = "draft"
	planReady  = "ready"
	// wholeProject stands for the project among ids.
	wholeProject = "PROJECT"
)

var (
	statuses = map[Kind][]string{
		STEP: {planned, inProgress, blocked, completed, deferred, cancelled},
		ADR:  {"proposed", accepted, "superseded", "rejected"},
		OQ:   {open, "resolved", deferred},
	}
	// codeTypes are complete only with a review.
	codeTypes = []string{"implementation", "bugfix", "refactor", "hardening"}
	stepTypes = slices.Concat(codeTypes, []string{"research", "adr", "audit", "review", "documentation", "release"})
)

// list is a YAML list of words, or one word alone.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = list{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// decodeYAML reads a mapping whose keys may be in any letter case.
func decodeYAML(text string, into any) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it should hold `key: value` lines")
	}
	mapping := root.Content[0]
	lowerKeys(mapping)
	err := mapping.Decode(into)
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		// The library goes on to name Go's types.
		first := wrong.Errors[0]
		if line, _, ok := strings.Cut(first, ": cannot unmarshal"); ok {
			first = line + ": that is the wrong kind of value for its key"
		}
		return nil, errors.New(first)
	}
	return mapping, err
}

func lowerKeys(mapping *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		mapping.Content[i].Value = strings.ToLower(mapping.Content[i].Value)
		lowerKeys(mapping.Content[i+1])
	}
}

// cutFront splits a file's lines after its front matter. The YAML keeps its line numbers.
func cutFront(lines []string) (yamlText string, bodyLine int, err error) {
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || !isFence(lines[start]) {
		return "", 0, errors.New("it does not begin with front matter between two `---` lines")
	}
	length := slices.IndexFunc(lines[start+1:], isFence)
	if length < 0 {
		return "", 0, errors.New("its front matter has no closing `---` line")
	}
	end := start + 1 + length
	return strings.Repeat("\n", start+1) + strings.Join(lines[start+1:end], "\n"), end + 1, nil
}

// check gives words and ids their usual form, and refuses those that rig would misread.
func (f *front) check(id string) error {
	for _, word := range []*string{&f.Status, &f.Type, &f.Priority, &f.Severity, &f.Plan.Status} {
		*word = strings.ToLower(strings.TrimSpace(*word))
	}
	kind, number, ok := parseID(f.ID)
	switch {
	case f.Schema != 1:
		return errors.New("it should say `schema: 1`, the only one that rig knows")
	case !ok || kind.id(number) != id:
		return fmt.Errorf("its name says %s, but its `id:` is %.40q", id, f.ID)
	case statuses[kind] != nil && !slices.Contains(statuses[kind], f.Status):
		return fmt.Errorf("its `status:` is %.40q, not one of %s", f.Status, strings.Join(statuses[kind], ", "))
	case kind == PRN && f.Status == "":
		return errors.New("it has no `status:`, such as active")
	case kind == STEP && !slices.Contains(stepTypes, f.Type):
		return fmt.Errorf("its `type:` is %.40q, not one of %s", f.Type, strings.Join(stepTypes, ", "))
	}
	f.ID = id
	return errors.Join(
		f.DependsOn.asIDs("depends_on", STEP), f.Requirements.asIDs("requirements", REQ), f.ADRs.asIDs("adrs", ADR),
		f.Steps.asIDs("steps", STEP), f.Supersedes.asIDs("supersedes", kind), f.SupersededBy.asIDs("superseded_by", kind),
		f.Affects.asIDs("affects", ""))
}

// asIDs makes each entry an id of that kind, or of any if kind is "", and drops repeats.
func (l *list) asIDs(key string, kind Kind) error {
	ids, seen := list{}, map[string]bool{}
	for _, entry := range *l {
		its, number, ok := parseID(entry)
		id := its.id(number)
		if kind == "" && strings.EqualFold(entry, wholeProject) {
			id = wholeProject
		} else if !ok || kind != "" && its != kind {
			if kind == "" {
				kind = STEP
			}
			return fmt.Errorf("`%s:` has %.40q, which is not an id such as %s", key, entry, kind.id(1))
		}
		if !seen[id] {
			ids, seen[id] = append(ids, id), true
		}
	}
	*l = ids
	return nil
}
