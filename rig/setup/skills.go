package setup

import (
	"bytes"
	_ "embed"
	"path/filepath"
	"text/template"

	"rig/proc"
)

//go:embed skill.md
var skill string

// Skills are the discovery skills, where each harness looks for the user's own.
func Skills(env proc.Env) []Change {
	render := func(claude bool) []byte {
		var text bytes.Buffer
		_ = template.Must(template.New("").Parse(skill)).Execute(&text, struct{ Claude bool }{claude}) // it is fixed, and tested
		return text.Bytes()
	}
	return []Change{
		{Path: filepath.Join(env.Folder("CLAUDE_CONFIG_DIR", ".claude"), "skills", "rig", "SKILL.md"), About: "/rig in Claude Code", Content: render(true)},
		{Path: env.Folder("", ".agents", "skills", "rig", "SKILL.md"), About: "$rig in Codex", Content: render(false)},
	}
}
