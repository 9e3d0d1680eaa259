package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rig/adapters"
	"rig/proc"
	"rig/rig"
)

// account is what a seat needs of the user's settings to reach their provider and model.
type account struct {
	APIKeyHelper        string `json:"apiKeyHelper,omitempty"`
	AWSAuthRefresh      string `json:"awsAuthRefresh,omitempty"`
	AWSCredentialExport string `json:"awsCredentialExport,omitempty"`
	Model               string `json:"model,omitempty"`
	EffortLevel         string `json:"effortLevel,omitempty"`
	Theme               string `json:"theme,omitempty"`
}

// runIn has the helper commands start in dir. In a reviewer's worktree, a relative path would name the candidate's script.
func (a account) runIn(dir string) account {
	for _, helper := range []*string{&a.APIKeyHelper, &a.AWSAuthRefresh, &a.AWSCredentialExport} {
		if *helper != "" {
			*helper = "cd " + proc.Quote(dir) + " || exit; " + *helper
		}
	}
	return a
}

type permissions struct {
	NoBypass string   `json:"disableBypassPermissionsMode,omitempty"`
	Allow    []string `json:"allow,omitempty"`
	Ask      []string `json:"ask,omitempty"`
	Deny     []string `json:"deny,omitempty"`
}

// settingsFile is what rig reads of one of Claude Code's settings files.
type settingsFile struct {
	account
	Env             map[string]json.RawMessage `json:"env"`
	Permissions     permissions                `json:"permissions"`
	Sandbox         map[string]json.RawMessage `json:"sandbox"`
	StatusLine      *statusLine                `json:"statusLine"`
	DisableAllHooks *bool                      `json:"disableAllHooks"`
	// Only an administrator's file can set these two.
	ManagedHooksOnly bool `json:"allowManagedHooksOnly"`
	ManagedRulesOnly bool `json:"allowManagedPermissionRulesOnly"`
}

// readInto decodes a file over what is already there. A missing or empty file changes nothing.
func (f *settingsFile) readInto(path string) error {
	data, err := os.ReadFile(path)
	if data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))); len(data) > 0 {
		err = json.Unmarshal(data, f)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("Claude Code's settings in %s cannot be read (%w). Fix the file, then run `rig up`.", path, err)
	}
	return nil
}

// providerPrefixes begin the names of the variables that say where requests go and who pays for them.
var providerPrefixes = []string{
	"ANTHROPIC_", "CLAUDE_CODE_USE_", "CLAUDE_CODE_SKIP_", "CLAUDE_CODE_CLIENT_", planVar, "AWS_", "GOOGLE_", "CLOUD_ML_", "VERTEX_",
	"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS",
}

// userSettings is what the user's settings files say, merged as Claude Code would in their own checkout.
type userSettings struct {
	state       projectState
	account     account
	env         proc.Env // all of the user's own file, and the provider that the project's files name
	permissions permissions
	projectEnv  proc.Env // all that the project's files set
	sandbox     map[string]json.RawMessage
	hooksOff    bool
	// ownLine is the status line of the user's own file, and line the one that holds in the project.
	ownLine, line statusLine
	// untrustedProvider is a file of the project's that names a provider, in a repository that the user has not trusted.
	untrustedProvider string
	broken            error
}

// readSettings reads the project's files from the user's checkout, since a seat's worktree may hold a candidate's.
// Restrictions always count. Whatever grants or redirects counts only if the user trusts the repository.
func readSettings(l adapters.Launch) (merged userSettings) {
	paths := []string{filepath.Join(configDir(l.Env), "settings.json")}
	if l.Repo != "" {
		paths = append(paths, filepath.Join(l.Repo, ".claude", "settings.json"), filepath.Join(l.Repo, ".claude", "settings.local.json"))
	}
	merged.sandbox = map[string]json.RawMessage{}
	merged.state = readProjectState(l.Env, l.Repo)
	for i, path := range paths {
		own := i == 0
		file := settingsFile{account: merged.account}
		merged.broken = cmp.Or(merged.broken, file.readInto(path))
		variables := file.variables()
		root, env := filepath.Dir(path), variables
		if !own {
			provider := env.Named(providerPrefixes...)
			root, env = l.Dir, env.Drop(func(name string) bool { return !slices.Contains(provider, name) })
		}
		merged.permissions.Deny = append(merged.permissions.Deny, anchor(file.Permissions.Deny, root)...)
		merged.permissions.Ask = append(merged.permissions.Ask, anchor(file.Permissions.Ask, root)...)
		merged.permissions.NoBypass = cmp.Or(merged.permissions.NoBypass, file.Permissions.NoBypass)
		if file.DisableAllHooks != nil {
			merged.hooksOff = *file.DisableAllHooks
		}
		if !own && !merged.state.Trusted {
			if len(env.Named("ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN", keyVar, "CLAUDE_CODE_USE_")) > 0 || file.APIKeyHelper != merged.account.APIKeyHelper {
				merged.untrustedProvider = path
			}
			continue
		}
		merged.account, merged.env = file.account, append(merged.env, env...)
		merged.permissions.Allow = append(merged.permissions.Allow, anchor(file.Permissions.Allow, root)...)
		if file.StatusLine != nil {
			merged.line = *file.StatusLine
		}
		maps.Copy(merged.sandbox, file.Sandbox)
		if own {
			merged.ownLine = merged.line
		} else {
			merged.projectEnv = append(merged.projectEnv, variables...)
		}
	}
	return merged
}

func (f *settingsFile) variables() (env proc.Env) {
	for name, raw := range f.Env {
		value := string(raw) // numbers and booleans are allowed there
		_ = json.Unmarshal(raw, &value)
		env = env.With(name, value)
	}
	return env
}

var rootedRule = regexp.MustCompile(`^(?:Read|Edit|Write|NotebookEdit|Glob|Grep)\(/[^/]`)

// anchor makes rules mean the same in rig's settings file. A path that starts with one slash is relative to the file that has the rule.
func anchor(rules []string, root string) []string {
	for i, rule := range rules {
		if rootedRule.MatchString(rule) {
			rules[i] = strings.Replace(rule, "(", "(/"+escapeGlob(root), 1)
		}
	}
	return rules
}

// apply adds the settings' variables to an environment. They can be keys, so they never go into a file of rig's.
func (u userSettings) apply(env proc.Env, seat rig.Seat) proc.Env {
	for _, entry := range u.env {
		name, value, _ := strings.Cut(entry, "=")
		if proc.Env(seat.Env).Get(name) == "" && (name != keyVar || seat.Billing != rig.BillPlan) {
			env = env.With(name, value)
		}
	}
	return env
}
