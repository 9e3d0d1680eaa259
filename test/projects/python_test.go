package projects

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"rig/rig"
	"rig/test/user"
)

const (
	makeVenv        = `python3 -m venv --without-pip --system-site-packages "$VENV"; `
	installEditable = `"$VENV/bin/python" -m pip install -q --no-build-isolation -e .`
	installForUser  = "PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install -q --user --no-build-isolation -e ."
	checksum        = `find "$VENV" -type f -exec cksum {} + | sort`
)

// Each way leaves an installed package that imports the user's checkout, and the command shop-test that needs it.
func TestHoweverPythonIsSetUpTheCandidatesCodeIsWhatRuns(t *testing.T) {
	for name, c := range map[string]struct {
		venv, install, keys, check string
		active                     bool
		layout                     string
	}{
		"active in the checkout":   {venv: "repo/.venv", install: makeVenv + installEditable, active: true},
		"active elsewhere":         {venv: "my envs/shop", install: makeVenv + installEditable, active: true},
		"through an import hook":   {venv: "repo/.venv", install: makeVenv + installEditable, active: true, layout: "[tool.setuptools]\npackages = ['shop']\npackage-dir = {shop = 'src/shop', other = 'other'}\n"},
		"copied":                   {venv: "repo/.venv", install: makeVenv + installEditable, keys: "copy: [.venv]", check: ".venv/bin/shop-test"},
		"copied and active":        {venv: "repo/.venv", install: makeVenv + installEditable, keys: "copy: [.venv]", active: true},
		"installed again by setup": {venv: "repo/.venv", install: makeVenv + installEditable, keys: "setup: [python -m pip install -q --no-build-isolation -e .]", active: true},
		"beside a lockfile":        {venv: "home/.local", install: "touch poetry.lock; git add poetry.lock; git commit -qm Lock; " + installForUser},
		"without a virtualenv":     {venv: "home/.local", install: installForUser},
	} {
		t.Run(name, func(t *testing.T) {
			u := begin(t)
			u.WithToolchains()
			u.Env = u.Env.With("RIG_HOME", filepath.Join(u.Root, "rig's état"))
			owner, checker := u.Puppet("owner"), u.Puppet("checker")
			check := cmp.Or(c.check, "shop-test")
			u.InitRepo(map[string]string{
				"rig.yaml":             team + c.keys + "\nchecks: [" + check + "]\n",
				".gitignore":           ".venv\n*.egg-info\n__pycache__\n",
				"pyproject.toml":       "[project]\nname = 'shop'\nversion = '1'\nscripts = {shop-test = 'shop:test'}\n" + c.layout,
				"src/shop/__init__.py": "def test():\n    print(__file__)\n    assert 1 == 1\n",
			})
			dir := filepath.Join(u.Root, c.venv)
			u.Env = u.Env.With("VENV", dir)
			u.Sh(u.Repo, c.install)
			if c.check == "" {
				u.Env = u.Env.With("PATH", dir+"/bin:"+u.Env.Get("PATH"))
			}
			if c.active {
				u.Env = u.Env.With("VIRTUAL_ENV", dir)
			}
			before := u.Sh(u.Repo, checksum)
			u.Rig("up", "-d")

			u.Rig("send", "Break it, then mend it")
			owner.Next(rig.KindImplement)
			owner.Refused("AssertionError", "sed -i 's/== 1/== 2/' src/shop/__init__.py; "+check)
			owner.Submit("true")
			if fix := owner.Next(rig.KindFix).Text; !strings.Contains(fix, "AssertionError") {
				t.Fatal(fix)
			}
			// The file keeps its size, and may keep its second, which is all that Python's cache looks at.
			owner.Submit("sed -i 's/1 == 2/2 == 2/' src/shop/__init__.py")
			checker.Next(rig.KindReview)
			if imported, want := checker.Do(check), u.Seat("checker").Dir+"/src/shop/__init__.py"; imported != want {
				t.Errorf("the reviewer imports %s, not %s", imported, want)
			}
			if c.check == "" {
				checker.Do("python -m pip uninstall -qy shop; python -m pip install -q --no-build-isolation .")
			}
			if after := u.Sh(u.Repo, checksum); after != before {
				t.Errorf("the user's packages have changed from\n%s\nto\n%s", before, after)
			}
		})
	}
}

func TestAPackageThatOneCheckInstallsIsGoneForTheNext(t *testing.T) {
	u := begin(t)
	u.WithToolchains()
	const install = `python -c "import sysconfig; open(sysconfig.get_path('purelib') + '/smuggled.py', 'w')"`
	u.InitRepo(map[string]string{"requirements.txt": "", "check.sh": "! python -c 'import smuggled' && " + install, "rig.yaml": u.Pair(user.Writer, user.Approver, "checks: [sh check.sh]")})
	u.Rig("up", "-d")
	for range 2 {
		u.AwaitTask(u.Rig("send", "Write it"), rig.Ready)
	}
}
