package spec

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"rig/rig"
)

const (
	rigSpecVersion = "0.2"
	minimalRigSpec = `{version: "0.2", name: shop, pods: [{id: dev, members: [{id: owner, runtime: codex}]}]}`
)

// Origin is where one of OpenRig's specs lies.
type Origin struct {
	Files    fs.FS  // its folder, beyond which nothing is read
	Dir      string // the absolute path of that
	Checkout string // the repository that the team is for, if there is one
}

// Imported is a RigSpec as a rig file.
type Imported struct {
	YAML []byte
	// Left says, a line for each, what has not carried over as it was.
	Left []string
}

// importer translates a RigSpec. It refuses only what leaves no team to start.
type importer struct {
	parser
	Origin
	file  rigFile
	left  []Problem
	texts int // bytes taken over so far
}

// IsRigSpec reports whether the file is one of OpenRig's, and not a rig file.
func IsRigSpec(data []byte) bool { return hasKey(data, "pods") && !IsRigFile(data) }

// IsRigFile reports whether data is meant as a rig file, valid or not.
func IsRigFile(data []byte) bool { return hasKey(data, "seats") }

func hasKey(data []byte, key string) bool {
	var p parser
	return p.byKey(p.document(data, ""))[key].key != ""
}

// Import turns a RigSpec into a rig file. file is only for messages. The error is an *Error.
func Import(file string, data []byte, origin Origin) (Imported, error) {
	m := &importer{Origin: origin}
	var summary string
	if root := m.document(data, minimalRigSpec); root != nil {
		summary = m.rigSpec(field{key: "the spec", line: root.Line, value: root})
	}
	if err := m.err(file); err != nil {
		return Imported{}, err
	}
	var out Imported
	slices.SortStableFunc(m.left, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	for _, note := range slices.Compact(m.left) {
		out.Left = append(out.Left, fmt.Sprintf("%s:%d: %s", file, note.Line, note.Text))
	}
	var err error
	if out.YAML, err = m.file.write(summary); err == nil && len(out.YAML) > maxFileSize {
		m.fail(1, "with its texts, the rig file would be over %d KB; shorten them", maxFileSize>>10)
	}
	return out, cmp.Or(err, m.err(file))
}

func (m *importer) leave(line int, format string, args ...any) {
	m.left = append(m.left, Problem{line, fmt.Sprintf(format, args...)})
}

// take reads a mapping's keys that carry over, and lists those of the others that say anything.
func (m *importer) take(f field, keys string) map[string]field {
	taken := map[string]field{}
	if !m.isMapping(f, "its keys and values") {
		return taken
	}
	for _, e := range m.entries(f.value, strings.ToLower) {
		switch {
		case e.blank():
		case among(e.key, keys):
			taken[e.key] = e
		case e.set() && (e.value.Kind == yaml.ScalarNode || len(e.value.Content) > 0):
			m.leave(e.line, "%.60q is left out: %s", e.key, cmp.Or(inItsPlace[e.key], "rig has nothing like it"))
		}
	}
	return taken
}

// inItsPlace says what rig has instead of a RigSpec's key.
var inItsPlace = map[string]string{
	"edges":                "roles decide who hands work to whom, and any seat can message another",
	"label":                "seats and pods go by their names",
	"summary":              "seats and pods go by their names",
	"docs":                 "seats read the files of their worktrees",
	"services":             "rig starts no containers, so start them first",
	"workspace":            "each seat has a worktree of this repository",
	"continuity_policy":    "conversations, tasks and edits are always kept",
	"codex_config_profile": "give the seat its settings with `args:`",
}

// rigSpec reads the whole spec, and returns its summary.
func (m *importer) rigSpec(root field) (summary string) {
	f := m.take(root, "version name summary culture_file startup pods")
	if len(m.problems) > 0 {
		return ""
	}
	if version := m.text(f["version"], anything); version != "" && version != rigSpecVersion {
		m.fail(f["version"].line, "version: rig reads RigSpec %s, not %.20q", rigSpecVersion, version)
	}
	if name := m.text(f["name"], anything); name != "" {
		if m.file.Name = rigName(name); m.file.Name != name {
			m.leave(f["name"].line, "the rig is named %.60q, since a name holds no @, / or control characters", m.file.Name)
		}
	}
	var all start
	m.addFile(&all, f["culture_file"])
	all = m.startup(all, f["startup"])
	m.file.Instructions = all.standing
	for _, pod := range m.elements(f["pods"]) {
		keys := m.take(pod, "id members startup")
		id, shared := m.id(pod, keys["id"]), m.startup(all, keys["startup"])
		for _, member := range m.elements(keys["members"]) {
			if len(m.file.Seats) >= maxSeats-1 || len(m.problems) > maxShown {
				m.fail(member.line, "rig reads no further; a spec can have %d members", maxSeats-1)
				return ""
			}
			m.member(member, id, shared)
		}
	}
	if len(m.file.Seats) == 0 && len(m.problems) == 0 {
		m.fail(f["pods"].line, "a RigSpec needs pods with members, as in: %s", minimalRigSpec)
	}
	m.ensureReview(cmp.Or(f["pods"].line, 1))
	return m.text(f["summary"], anything)
}

func (m *importer) id(of, f field) string {
	if !f.set() {
		m.fail(of.line, `%s: this one has no "id"; give it one`, of.key)
	}
	return strings.ToLower(m.text(f, anything))
}

func (m *importer) member(member field, pod string, shared start) {
	f := m.take(member, "id agent_ref profile runtime cwd model role startup restore_policy")
	id, ref := m.id(member, f["id"]), m.text(f["agent_ref"], anything)
	seat := namedSeat{Name: m.seatName(member.line, pod+"-"+id)}
	seat.Pod = SeatName(pod)
	seat.Harness = m.harness(f["runtime"], []string{"claude", "codex", "terminal"})
	if !f["runtime"].set() {
		m.fail(member.line, `member %.60q has no runtime; add "runtime:" with claude-code, codex or terminal`, id)
	}
	seat.Dir = m.workingFolder(f["cwd"])
	model, written := m.text(f["model"], checkNotOption), m.text(f["role"], anything)
	own := m.startup(shared, f["startup"])
	duty := rig.RoleNone
	if seat.Harness.Vendor() {
		duty = cmp.Or(dutyNamed(written), dutyNamed(id), dutyNamed(path.Base(ref)), duty)
		seat.Model, seat.Instructions, seat.Startup = model, own.standing[len(m.file.Instructions):], own.messages
		if duty == rig.RoleNone {
			m.leave(member.line, "%s matches no role, so it takes messages but no tasks", seat.Name)
		}
	} else if model != "" || written != "" || len(own.standing)+len(own.messages) > 0 {
		m.leave(member.line, "%s is a shell, which would run text as commands, so it gets no role, model, culture or start-up text", seat.Name)
	}
	seat.Role = roleName(duty)
	if written != "" && dutyNamed(written) == "" {
		m.leave(f["role"].line, "the role %.60q is left out: rig has nothing like it", written)
	}
	if ref != "" && ref != "builtin:terminal" {
		m.leave(f["agent_ref"].line, "the agent %.100q %s; its name only helps to choose the role of %s", ref, m.agentState(ref), seat.Name)
	}
	if profile := m.text(f["profile"], anything); !slices.Contains([]string{"", "default", "none"}, strings.ToLower(profile)) {
		m.leave(f["profile"].line, "the profile %.60q is left out, with its agent", profile)
	}
	if policy := m.text(f["restore_policy"], anything); policy != "" && !strings.EqualFold(policy, "resume_if_possible") {
		m.leave(f["restore_policy"].line, "the restore policy is left out: a seat resumes unless you run `rig up --fresh %s`", seat.Name)
	}
	m.file.Seats = append(m.file.Seats, seat)
}

// seatName is the member's address, or the nearest name that is valid and free.
func (m *importer) seatName(line int, address string) string {
	name := SeatName(address)
	for n := 2; slices.Contains(duties(), name) || slices.ContainsFunc(m.file.Seats, func(s namedSeat) bool { return s.Name == name }); n++ {
		name = fmt.Sprintf("%.*s-%d", maxSeatName-len("-200"), SeatName(address), n)
	}
	if name != address {
		m.leave(line, "%.60q is the seat %s, since a name is unique and has up to %d letters, digits, _ and -", address, name, maxSeatName)
	}
	return name
}

// dutyNamed is the duty that some word of a name stands for, or "". A "qa-lead" checks, and a "dev-lead" leads.
func dutyNamed(name string) rig.Role {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !isLetter(r) })
	for _, duty := range []struct {
		role  rig.Role
		words string
	}{
		{rig.RoleChecker, "check checker qa rev review reviewer tester verifier audit auditor critic"},
		{rig.RolePlanner, "plan planner architect"},
		{rig.RoleLead, "lead orch orchestrator coordinator"},
		{rig.RoleOwner, "owner impl implementer implementor dev developer coder builder engineer"},
	} {
		if slices.ContainsFunc(words, func(word string) bool { return among(word, duty.words) }) {
			return duty.role
		}
	}
	return ""
}

// ensureReview gives owners that nobody would check a checker like the first of them.
func (m *importer) ensureReview(line int) {
	first := func(duty rig.Role) int {
		return slices.IndexFunc(m.file.Seats, func(s namedSeat) bool { return s.Role == roleName(duty) })
	}
	if i := first(rig.RoleOwner); i >= 0 && first(rig.RoleChecker) < 0 {
		owner := m.file.Seats[i]
		m.file.Seats = append(m.file.Seats, namedSeat{string(rig.RoleChecker), seatFile{Harness: owner.Harness, Model: owner.Model}})
		m.leave(line, "no member reviews, and nothing lands unreviewed, so the seat checker (%s) is added", owner.Harness)
	}
}

// workingFolder is a cwd as a folder of the worktree. The folder of a spec from elsewhere stands for its root.
func (m *importer) workingFolder(f field) string {
	cwd := m.text(f, anything)
	root := m.Checkout
	if rel, err := filepath.Rel(root, m.Dir); !filepath.IsAbs(cwd) && (err != nil || !filepath.IsLocal(rel)) {
		root = m.Dir
	}
	dir := cwd
	if !filepath.IsAbs(cwd) {
		dir = filepath.Join(m.Dir, cwd)
	}
	dir, err := filepath.Rel(root, dir)
	if cwd == "" || dir == "." {
		return ""
	}
	if err != nil || checkDir(dir) != nil || strings.HasPrefix(cwd, "~") {
		m.leave(f.line, "the working folder %.100q is not among the repository's files, so the seat starts at the root of its worktree", cwd)
		return ""
	}
	return dir
}

// agentState says why an agent's own definition is not used.
func (m *importer) agentState(ref string) string {
	dir, local := strings.CutPrefix(ref, "local:")
	if dir = path.Clean(dir); !local || !fs.ValidPath(dir) {
		return "is outside the spec's folder, and is not read"
	}
	if _, err := fs.Stat(m.Files, path.Join(dir, "agent.yaml")); err != nil {
		return "is missing"
	}
	return "is left out, with its skills and guidance"
}
