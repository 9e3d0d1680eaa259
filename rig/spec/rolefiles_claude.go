package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rig/rig"
)

// claudeRole reads a subagent's file. It gives no name for Markdown that is none, such as a README.
func claudeRole(checkout fs.FS, file string) (name string, role RoleFile) {
	role.Path = file
	text, err := readText(checkout, file, maxRoleFile)
	if role.err = err; err != nil {
		return stem(file), role
	}
	lines := strings.Split(text, "\n")
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	end := start + 1 + slices.IndexFunc(lines[start+1:], isRule)
	if start < 0 || !isRule(lines[start]) || end == start {
		if start < 0 || !isRule(lines[start]) && !slices.ContainsFunc(presets(), func(r Role) bool { return r.Name == RoleName(stem(file)) }) {
			return "", role
		}
		role.err = fmt.Errorf(`%s has no front matter; open it with its name and description between two "---" lines`, file)
		return stem(file), role
	}
	var p parser
	f := p.byKey(p.document(frontMatter(lines[:end]), "name: "+stem(file)))
	maps.DeleteFunc(f, func(_ string, value field) bool { return value.blank() })
	role.Choice = Choice{p.text(f["model"], checkNotOption), p.effort(rig.HarnessClaude, f["effort"])}
	if strings.EqualFold(role.Model, "inherit") {
		role.Model = ""
	}
	switch choice[string](&p, f["permissionmode"], strings.Fields("plan default manual auto dontask acceptedits bypasspermissions")) {
	case "plan":
		role.Access = rig.AccessRead
	case "acceptedits", "bypasspermissions":
		role.Access = rig.AccessWrite
	}
	role.cannotEdit = !canEdit(p.list(f["tools"], anything), p.list(f["disallowedtools"], anything))
	role.About, role.Text = p.text(f["description"], anything), strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	name = cmp.Or(p.text(f["name"], anything), stem(file))
	role.err = p.err(file)
	return name, role
}

// canEdit goes by the tools' names. One with a scope, as in Edit(docs/*), is allowed in part, and so not disallowed.
func canEdit(tools, disallowed []string) bool {
	split := func(list []string) []string {
		return regexp.MustCompile(`[\w*-]+(\([^)]*\))?`).FindAllString(strings.ToLower(strings.Join(list, " ")), -1)
	}
	if tools, disallowed = split(tools), split(disallowed); len(tools) == 0 || slices.Contains(tools, "*") {
		tools = []string{"edit", "write"}
	}
	return slices.ContainsFunc(tools, func(tool string) bool {
		name, _, _ := strings.Cut(tool, "(")
		return (strings.Contains(name, "edit") || strings.Contains(name, "write")) && name != "todowrite" && !slices.Contains(disallowed, name)
	})
}

// frontMatter quotes the two values that people write as plain text although YAML cannot read them so:
// `tools: *`, and a description, which may run over several lines of examples. Lines keep their numbers.
func frontMatter(lines []string) []byte {
	text := func() []byte { return []byte(strings.Join(lines, "\n") + "\n") }
	key := func(line string) string {
		key, _, _ := strings.Cut(line, ":")
		return strings.ToLower(strings.TrimSpace(key))
	}
	for i, line := range lines {
		if strings.EqualFold(strings.TrimRight(line, " \t"), "tools: *") {
			lines[i] = "tools: '*'"
		}
	}
	start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), "description:") })
	if _, err := decode(text()); err == nil || start < 0 {
		return text()
	}
	end := start + 1
	for end < len(lines) && !among(key(lines[end]), subagentKeys) {
		end++
	}
	_, about, _ := strings.Cut(strings.Join(lines[start:end], "\n"), ":")
	clear(lines[start:end])
	lines[start] = "description: " + strconv.Quote(about)
	return text()
}

const subagentKeys = "name description tools disallowedtools model effort permissionmode color skills hooks mcpservers memory maxturns background isolation"

func claudeDefaults(checkout fs.FS) (Choice, error) {
	text, err := readText(checkout, claudeSettings, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "" {
		return Choice{}, nil
	} else if err != nil {
		return Choice{}, err
	}
	var keys struct{ Model, EffortLevel string }
	if err := cmp.Or(json.Unmarshal([]byte(text), &keys), checkNotOption(keys.Model), checkWord(keys.EffortLevel)); err != nil {
		return Choice{}, fmt.Errorf("%s: %w; correct that file", claudeSettings, err)
	}
	return Choice{keys.Model, strings.ToLower(keys.EffortLevel)}, nil
}
