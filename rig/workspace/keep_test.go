package workspace

import (
	"fmt"
	"strings"
	"testing"

	"rig/proc"
	"rig/test/gitrepo"
)

// withNpm puts a stand-in for npm on PATH, which runs script.
func (f *fixture) withNpm(script string) {
	f.User("program ~/bin/npm " + proc.Quote(script))
	f.extra = proc.Env{"PATH=" + f.Home + "/bin:" + f.Env.Get("PATH")}
}

// installer notes whether it found its folder in place.
const installer = `if [ -d node_modules ]; then printf warm, >>~/runs; else printf cold, >>~/runs; mkdir -p node_modules/dep; cp package.json node_modules/dep/index; fi`

func TestDependenciesStayOnlyAsSetupLeftThem(t *testing.T) {
	f := newFixture(t, "echo v1 >package.json; echo node_modules >>.gitignore")
	f.withNpm(installer)
	s := f.slot(Recipe{Setup: []string{"npm install"}})
	next, upgraded := f.Candidate(f.Base, "echo two >a"), f.Candidate(f.Base, "echo v2 >package.json")
	for _, step := range []struct{ commit, command, run, files string }{
		{f.Base, "true", "cold", "v1"},
		{next, "mkdir node_modules/.cache node_modules/extra; touch node_modules/dep/more", "warm", "v1"},
		{next, "echo patched >node_modules/dep/index", "warm", "v1"},
		{next, "rm node_modules/dep/index", "cold", "v1"},
		{next, "mv node_modules ~/elsewhere; ln -s ~/elsewhere node_modules", "cold", "v1"},
		{next, "true", "cold", "v1"},
		{upgraded, "true", "cold", "v2"},
		{f.Base, "true", "cold", "v1"},
	} {
		f.Equal(s.output(step.commit, "cat ~/runs; rm ~/runs; ls -A node_modules; cat node_modules/dep/*; "+step.command), step.run+",dep\n"+step.files)
	}
}

func TestDependenciesAreInstalledAnewWhereRigCannotTellWhatDecidesThem(t *testing.T) {
	manifest := func(name, script string) string {
		return fmt.Sprintf(`; mkdir -p node_modules/%s; echo '{"name": "%[1]s", "scripts": {"postinstall": "%s"}}' >node_modules/%[1]s/package.json`, name, script)
	}
	for name, c := range map[string]struct{ setup, more, edit, second string }{
		"a script of its own":       {setup: "./install.sh", edit: "echo two >a", second: "cold"},
		"a script that has changed": {setup: "npm ci && ./install.sh", edit: "echo >>install.sh", second: "cold"},
		"a script that has not":     {setup: "npm ci && ./install.sh", edit: "echo two >a", second: "warm"},
		"a package that generates":  {setup: "npm i", more: manifest("@orm/client", "node generate.js"), edit: "echo two >a", second: "cold"},
		"a package that compiles":   {setup: "npm i", more: manifest("native", "node-gyp rebuild") + manifest("esbuild", "node install.js"), edit: "echo two >a", second: "warm"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "touch package.json; program install.sh 'npm install'")
			f.withNpm(installer + c.more)
			s := f.slot(Recipe{Setup: []string{c.setup}})
			s.output(f.Base, "rm ~/runs")
			f.Equal(s.output(f.Candidate(f.Base, c.edit), "cut -d, -f1 ~/runs"), c.second)
		})
	}
}

func TestSetupRunsFromNothingIfItSkipsWorkWhenTheDependenciesAreThere(t *testing.T) {
	f := newFixture(t, "touch package.json")
	f.withNpm("test -d node_modules || { mkdir node_modules dist; cp a dist; }")
	s := f.slot(Recipe{Setup: []string{"npm install"}})
	f.Equal(s.output(f.Base, "cat dist/a"), "one")
	f.Equal(s.output(f.Candidate(f.Base, "echo two >a"), "cat dist/a"), "two")
}

func TestOnlyTheFoldersUnderCacheAreKept(t *testing.T) {
	f := newFixture(t, "mkdir -p web/app; touch web/app/x; printf 'build\nout\n.next\n' >.gitignore")
	recipe := Recipe{Cache: []string{"build/", "web/*/.next/cache", "unignored"}}
	const build = "mkdir -p build out unignored web/app/.next/cache; touch build/x out/x unignored/x web/app/.next/x web/app/.next/cache/x"
	const list = "find . -name .git -prune -o -name x -print | sort"
	check, s := f.slot(recipe), f.seat("owner", recipe)
	check.output(f.Base, build)
	f.Equal(check.output(f.Base, list), "./build/x\n./unignored/x\n./web/app/.next/cache/x\n./web/app/x")

	// In a seat, what git does not ignore would go into the next task's candidate.
	s.sh(build)
	f.OK(s.layOutAt(f.Base, ""))
	f.Equal(s.sh(list), "./build/x\n./web/app/.next/cache/x\n./web/app/x")

	check.output(f.Base, "rm -r build; ln -s ~/shop build")
	check.output(f.Base, "test ! -e build")
}

func TestOfCargosFolderOnlyWhatCargoTracksIsKept(t *testing.T) {
	for name, shared := range map[string]string{"its own": "", "a shared one": "CARGO_TARGET_DIR=/shared"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, `printf '[package]\nname = "app"\n' >Cargo.toml; touch build.rs lib.rs; echo target >>.gitignore`)
			f.extra = strings.Fields(shared)
			s := f.slot(Recipe{})
			const enter, own, other = `mkdir -p "${CARGO_TARGET_DIR:-target}"; cd "${CARGO_TARGET_DIR:-target}"; `, "debug/build/app-0123456789abcdef", "debug/build/app-sys-0123456789abcdef"
			s.output(f.Base, enter+"mkdir -p debug/deps tmp/deps doc "+own+" "+other+"; touch note debug/app debug/deps/app-1 tmp/deps/x doc/x "+own+"/x "+other+"/x")
			const list = enter + "find . -type f | cut -c3- | sort"
			f.Equal(s.output(f.Candidate(f.Base, "echo two >lib.rs"), list), own+"/x\n"+other+"/x\ndebug/deps/app-1")
			f.Equal(s.output(f.Candidate(f.Base, "rm a"), list), other+"/x\ndebug/deps/app-1")
		})
	}
}

func TestASeatsSecondTaskOnOneCommitHasAllThatSetupMakes(t *testing.T) {
	f := newFixture(t, gitrepo.WithSubmodule)
	s := f.seat("owner", Recipe{Setup: []string{"touch .git/hooks/pre-commit made.log"}})
	f.OK(s.layOutAt(f.Base, ""))
	s.sh("ls .git/hooks/pre-commit made.log")
}
