package spec

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rig/rig"
)

func readTOML(checkout fs.FS, file string, limit int64, into any) error {
	text, err := readText(checkout, file, limit)
	if err != nil {
		return err
	}
	if err = toml.Unmarshal([]byte(text), into); err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		file = fmt.Sprint(file, ":", line)
	}
	return fmt.Errorf("%s: %w; correct it", file, err)
}

type registration struct{ About, File string }

// codexRegistry reads the [agents.NAME] tables that name a file. Beside them, [agents] holds plain settings.
func codexRegistry(checkout fs.FS) (map[string]registration, error) {
	var config struct{ Agents map[string]any }
	if err := readTOML(checkout, CodexConfig, maxFileSize, &config); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	registered := map[string]registration{}
	for name, entry := range config.Agents {
		table, _ := entry.(map[string]any)
		about, _ := table["description"].(string)
		if file, _ := table["config_file"].(string); path.IsAbs(file) || strings.HasPrefix(file, "~") {
			registered[name] = registration{about, file}
		} else if file != "" {
			registered[name] = registration{about, path.Join(path.Dir(CodexConfig), strings.ReplaceAll(file, `\`, "/"))}
		}
	}
	return registered, nil
}

func codexRole(checkout fs.FS, file string) (name string, role RoleFile) {
	var keys struct {
		Name, Description, Model string
		Effort                   string `toml:"model_reasoning_effort"`
		Verbosity                string `toml:"model_verbosity"`
		Sandbox                  string `toml:"sandbox_mode"`
		Text                     string `toml:"developer_instructions"`
	}
	if !fs.ValidPath(file) || strings.HasPrefix(file, "~") {
		return "", RoleFile{Path: file, err: fmt.Errorf("%s names %q, which is outside the repository; move that file into %s", CodexConfig, file, CodexAgents)}
	}
	err := readTOML(checkout, file, maxRoleFile, &keys)
	word := func(s string) string { return strings.ToLower(strings.TrimSpace(s)) }
	access, known := map[string]rig.Access{"": "", "read-only": rig.AccessRead, "workspace-write": rig.AccessWrite, "danger-full-access": rig.AccessWrite}[word(keys.Sandbox)]
	role = RoleFile{
		Path: file, Choice: Choice{strings.TrimSpace(keys.Model), word(keys.Effort)}, Access: access,
		About: strings.TrimSpace(keys.Description), Text: strings.TrimSpace(keys.Text), Verbosity: word(keys.Verbosity),
	}
	bad := cmp.Or(checkNotOption(role.Model), checkWord(role.Effort), checkWord(role.Verbosity))
	switch {
	case !known:
		bad = fmt.Errorf("unknown sandbox_mode %.60q; use read-only or workspace-write", keys.Sandbox)
	case strings.ContainsRune(role.Text, 0):
		bad = errors.New("developer_instructions holds a NUL character; remove it")
	}
	if role.err = err; err == nil && bad != nil {
		role.err = fmt.Errorf("%s: %w", file, bad)
	}
	return cmp.Or(keys.Name, stem(file)), role
}
