package codex

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rig/adapters"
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

// userProfile is a permission profile as config.toml has it. A path's value is an access, or a table of them for paths below it.
type userProfile struct {
	Extends    string         `toml:"extends"`
	Filesystem map[string]any `toml:"filesystem"`
}

// pathRules gives the access to paths, by the folder that they are relative to. "." is that folder itself.
type pathRules map[string]map[string]access

func (p pathRules) set(folder, below string, a access) {
	if p[folder] == nil {
		p[folder] = map[string]access{}
	}
	p[folder][below] = a
}

// rulesFor is what the user's permission profile means for a seat. It is empty if the seat needs no profile.
func rulesFor(l adapters.Launch) pathRules {
	if l.Seat.Access == rig.AccessFull {
		return nil
	}
	user := readConfig(l.Env)
	if user.trust(l.Repo) == trusted {
		user.takeProfiles(configIn(filepath.Join(l.Repo, ".codex")))
	}
	return user.userRules()
}

// takeProfiles lays a project's profiles, and its choice among them, over the user's own.
func (c *userConfig) takeProfiles(project userConfig) {
	c.DefaultProfile = cmp.Or(project.DefaultProfile, c.DefaultProfile)
	merged := map[string]userProfile{}
	for _, profiles := range []map[string]userProfile{c.Profiles, project.Profiles} {
		for name, p := range profiles {
			paths := map[string]any{}
			maps.Copy(paths, merged[name].Filesystem)
			maps.Copy(paths, p.Filesystem)
			merged[name] = userProfile{cmp.Or(p.Extends, merged[name].Extends), paths}
		}
	}
	c.Profiles = merged
}

// userRules merges the user's chosen profile with those that it extends. It is empty if they have chosen none of their own.
func (c userConfig) userRules() pathRules {
	var chain []string
	name := c.DefaultProfile
	for ; name != "" && !strings.HasPrefix(name, ":") && !slices.Contains(chain, name); name = c.Profiles[name].Extends {
		chain = append(chain, name)
	}
	rules := pathRules{}
	if len(chain) > 0 && strings.HasPrefix(name, ":") { // each of Codex's own profiles can read everything
		rules.set(":root", ".", readAccess)
	}
	for _, name := range slices.Backward(chain) {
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
	return rules
}

// profile is a seat's permission profile, as Codex reads it.
type profile struct {
	Filesystem map[string]any `toml:"filesystem"`
	Network    struct {
		Enabled bool `toml:"enabled"`
	} `toml:"network"`
}

// profileFor lets a seat read what the user's rules do, and write where its own access says. roots are the further folders that it may write to.
func profileFor(l adapters.Launch, rules pathRules, roots []string) profile {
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
		if rules[folder]["."] != denyAccess {
			rules.set(folder, ".", own)
		}
	}
	rules.set(l.Dir, ".", own)
	rules.set(l.Readable, ".", readAccess)
	p := profile{Filesystem: map[string]any{}}
	p.Network.Enabled = l.Seat.Network && own == writeAccess
	for folder, table := range rules {
		p.Filesystem[folder] = table
		if slices.Equal(slices.Collect(maps.Keys(table)), []string{"."}) { // Codex takes no table for a glob, or for most of its own names
			p.Filesystem[folder] = table["."]
		}
	}
	return p
}
