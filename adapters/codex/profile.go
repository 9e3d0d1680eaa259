package codex

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// seatProfile is the name of the permission profile that rig makes for a seat.
const seatProfile = "rig-seat"

// access is what a permission profile allows on a path.
type access string

const (
	denyAccess  access = "deny"
	readAccess  access = "read"
	writeAccess access = "write"
)

// profile is a permission profile as config.toml has it. A path's value is an access, or a table of them for paths below it.
type profile struct {
	Extends    string         `toml:"extends,omitempty"`
	Filesystem map[string]any `toml:"filesystem"`
	Network    networkRules   `toml:"network"`
}

type networkRules struct {
	Enabled bool              `toml:"enabled"`
	Domains map[string]string `toml:"domains,omitempty"`
}

// pathRules gives the access to paths, by the folder that they are relative to. "." is that folder itself.
type pathRules map[string]map[string]access

func (p pathRules) set(folder, below string, a access) {
	if p[folder] == nil {
		p[folder] = map[string]access{}
	}
	p[folder][below] = a
}

// denies reports whether path, or a folder that holds it, is denied.
func (p pathRules) denies(path, home string) bool {
	for folder, table := range p {
		if rest, ok := strings.CutPrefix(folder, "~"); ok {
			folder = home + rest
		}
		for below, a := range table {
			if a == denyAccess && proc.Under(path, filepath.Join(folder, below)) {
				return true
			}
		}
	}
	return false
}

// rulesFor is what the user's permission profile means for a seat, by path and by domain. The paths are empty if the seat needs no profile.
func (c userConfig) rulesFor(l adapters.Launch) (pathRules, map[string]string) {
	if l.Seat.Access == rig.AccessFull {
		return nil, nil
	}
	if c.answerOn(l.Repo) == trusted {
		c = c.withProfiles(configIn(filepath.Join(l.Repo, ".codex")))
	}
	return c.userRules()
}

// withProfiles lays a project's profiles, and its choice among them, over the user's own.
func (c userConfig) withProfiles(project userConfig) userConfig {
	c.DefaultProfile = cmp.Or(project.DefaultProfile, c.DefaultProfile)
	merged := map[string]profile{}
	for _, profiles := range []map[string]profile{c.Profiles, project.Profiles} {
		for name, p := range profiles {
			paths := map[string]any{}
			maps.Copy(paths, merged[name].Filesystem)
			maps.Copy(paths, p.Filesystem)
			domains := map[string]string{}
			maps.Copy(domains, merged[name].Network.Domains)
			maps.Copy(domains, p.Network.Domains)
			merged[name] = profile{cmp.Or(p.Extends, merged[name].Extends), paths, networkRules{Domains: domains}}
		}
	}
	c.Profiles = merged
	return c
}

// userRules merges the user's chosen profile with those that it extends. It is empty if they have chosen none of their own.
func (c userConfig) userRules() (rules pathRules, domains map[string]string) {
	var chain []string
	name := c.DefaultProfile
	for ; name != "" && !strings.HasPrefix(name, ":") && !slices.Contains(chain, name); name = c.Profiles[name].Extends {
		chain = append(chain, name)
	}
	rules, domains = pathRules{}, map[string]string{}
	if len(chain) > 0 && strings.HasPrefix(name, ":") { // each of Codex's own profiles can read everything
		rules.set(":root", ".", readAccess)
	}
	for _, name := range slices.Backward(chain) {
		maps.Copy(domains, c.Profiles[name].Network.Domains)
		for folder, value := range c.Profiles[name].Filesystem {
			table, isTable := value.(map[string]any)
			if !isTable {
				table = map[string]any{".": value}
			}
			for below, value := range table {
				if text, ok := value.(string); ok { // other values are options, such as how deep a glob is followed
					rules.set(folder, below, access(text))
				}
			}
		}
	}
	return rules, domains
}

// profileFor lets a seat read what the user's rules do, and write where its own access says. roots are the further folders that it may write to.
func profileFor(l adapters.Launch, rules pathRules, domains map[string]string, roots []string) profile {
	own := writeAccess
	if l.Seat.Access == rig.AccessRead {
		own, roots = readAccess, nil
	} else {
		roots = append(roots, ":tmpdir", ":slash_tmp")
	}
	for _, table := range rules {
		for below, a := range table {
			if a == writeAccess && (l.Reviews() || own == readAccess) {
				table[below] = readAccess
			}
		}
	}
	for _, folder := range append(roots, ":workspace_roots") {
		// A build cache under a denied folder stays denied. What rig has made for the seat does not.
		if !rules.denies(folder, l.Env.Get("HOME")) || proc.Under(folder, l.Files) || slices.Contains(l.Writable, folder) {
			rules.set(folder, ".", own)
		}
	}
	rules.set(l.Dir, ".", own)
	rules.set(l.Readable, ".", readAccess)
	p := profile{Filesystem: map[string]any{}}
	p.Network = networkRules{l.Seat.Network && own == writeAccess, domains}
	for folder, table := range rules {
		p.Filesystem[folder] = table
		if slices.Equal(slices.Collect(maps.Keys(table)), []string{"."}) { // Codex takes no table for a glob, or for most of its own names
			p.Filesystem[folder] = table["."]
		}
	}
	return p
}
