package scaffold

import (
	_ "embed" // for the project's files
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"rig/rig"
	"rig/rig/project"
)

// Initializer is the role that drafts a project's first documents, and FirstTask asks for them.
const (
	Initializer = "initializer"
	FirstTask   = "Draft requirements and first steps from the code, as .agents/skills/project-documents/SKILL.md says. Change no code."
)

const keeper = ".gitkeep"

var (
	//go:embed files/agents.md
	agentsFile string
	//go:embed files/documents.md
	documentsSkill string
)

func projectFiles() map[string]string {
	return map[string]string{
		"AGENTS.md": agentsFile,
		"CLAUDE.md": "@AGENTS.md\n",
		".agents/skills/project-documents/SKILL.md": documentsSkill,
	}
}

// RigFile adds a rig.yaml for the team. It is the user's from then on.
func (p *Plan) RigFile(team rig.Spec) error {
	var text strings.Builder
	text.WriteString("# The team that `rig up` starts. `rig roles` lists the roles that a seat can have.\nseats:\n")
	for _, seat := range team.Seats {
		fmt.Fprintf(&text, "  %s: {harness: %s}\n", seat.Name, seat.Harness)
	}
	list := func(key, about string, lines []string) {
		fmt.Fprintf(&text, "\n# %s\n%s:\n", about, key)
		for _, line := range lines {
			fmt.Fprintf(&text, "  - %s\n", line)
		}
	}
	if list("checks", "What a commit has to pass before it is reviewed.", team.Checks); len(team.Checks) == 0 {
		text.WriteString("  # - make test\n")
	}
	if len(team.Setup) > 0 {
		list("setup", "What prepares a fresh worktree.", team.Setup)
	}
	if len(team.Copy) > 0 {
		list("copy", "Ignored files that each worktree needs.", team.Copy)
	}
	_, err := p.create("rig.yaml", text.String())
	return err
}

// Project adds the instructions, the skills and the document folders.
func (p *Plan) Project() error {
	files := projectFiles()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := p.manage(name, files[name]); err != nil {
			return err
		}
	}
	if !p.relock && len(p.lock.Files) > 0 {
		p.Kept(LockFile)
	}
	if _, err := p.root.Stat(project.Manifest); err == nil {
		return nil
	}
	for _, folder := range slices.Sorted(maps.Values(project.UsualFolders)) {
		if entries, _ := fs.ReadDir(p.root.FS(), folder); slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != keeper }) {
			continue
		}
		if _, err := p.create(folder+"/"+keeper, ""); err != nil {
			return err
		}
	}
	return nil
}
