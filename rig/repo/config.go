package repo

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// notCloned matches the keys that describe the user's git folder itself, and those that may hold a credential.
	notCloned = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(include|includeif|extensions)\.|^(core\.worktree|lfs\.storage)$|` +
			`\.(extraheader|smtppass|token|oauth-?token)$|^(credential|http)\..*password$|https?://[^/]*@`)
	})
	userInfo = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(https?://)[^/@\s]*@`) })
)

// cloneConfig is the configuration of a clone whose files are in dir. The user's settings are written out,
// not included: a seat could then only add to a list such as a remote's addresses, and would still push to the user's.
func (s source) cloneConfig(dir string) string {
	format := s.settings["extensions.objectformat"]
	overrides := []setting{
		{"core.repositoryformatversion", "0"}, {"core.bare", "false"}, {"core.logallrefupdates", "true"},
		{"core.fsmonitor", "false"}, {"core.splitindex", "false"}, {"core.sparsecheckout", fmt.Sprint(s.patterns != "")},
		{"gc.auto", "0"}, {"maintenance.auto", "false"},
	}
	if format != "" {
		overrides[0].value = "1"
		overrides = append(overrides, setting{"extensions.objectformat", format})
	}
	if promisor := s.settings["extensions.partialclone"]; promisor != "" {
		overrides = append(overrides, setting{"remote." + promisor + ".promisor", "true"})
	}
	// Any folder outside the files is the user's, into which a hook manager's install command would write.
	if s.settings["core.hookspath"] != "" {
		overrides = append(overrides, setting{"core.hookspath", cmp.Or(s.hookFolderInTree(), filepath.Join(dir, ".git", "hooks"))})
	}
	var text strings.Builder
	for _, own := range s.own {
		overridden := slices.ContainsFunc(overrides, func(o setting) bool { return o.key == own.key })
		if !overridden && !notCloned().MatchString(own.key) {
			text.WriteString(setting{own.key, userInfo().ReplaceAllString(own.value, "$1")}.String())
		}
	}
	for _, override := range overrides {
		text.WriteString(override.String())
	}
	return text.String()
}

// hookFolderInTree is the folder among the project's files that core.hooksPath names, or "".
func (s source) hookFolderInTree() string {
	dir := strings.TrimPrefix(filepath.Clean(s.settings["core.hookspath"]), s.top+"/")
	if !Inside(dir) || strings.HasPrefix(dir, "~") {
		return ""
	}
	return dir
}

// String is the setting as a section of a configuration file.
func (s setting) String() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	section, rest, _ := strings.Cut(s.key, ".")
	name := rest
	if dot := strings.LastIndexByte(rest, '.'); dot >= 0 {
		section, name = section+` "`+quote(rest[:dot])+`"`, rest[dot+1:]
	}
	return fmt.Sprintf("[%s]\n\t%s = \"%s\"\n", section, name, quote(s.value))
}
