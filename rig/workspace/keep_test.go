package workspace

import "testing"

// installer stands for a package manager. It notes whether it found its folder in place.
const installer = `if [ -d node_modules ]; then printf warm, >>~/runs; else printf cold, >>~/runs; mkdir -p node_modules/dep; cp package.json node_modules/dep/index; fi`

func TestDependenciesStayOnlyAsSetupLeftThem(t *testing.T) {
	f := newFixture(t, "echo v1 >package.json; echo node_modules >>.gitignore")
	s := f.slot(Recipe{Setup: []string{installer}})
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

func TestSetupRunsFromNothingIfItSkipsWorkWhenTheDependenciesAreThere(t *testing.T) {
	f := newFixture(t, "touch package.json")
	s := f.slot(Recipe{Setup: []string{"test -d node_modules || { mkdir node_modules dist; cp a dist; }"}})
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
	f := newFixture(t, "touch Cargo.toml build.rs; echo target >>.gitignore")
	s := f.slot(Recipe{})
	const list = "find . -path './target/*' -type f | sort"
	s.output(f.Base, "mkdir -p target/debug/deps target/tmp/deps target/doc; cd target; touch CACHEDIR.TAG note debug/app debug/deps/app-1 tmp/deps/x doc/x")
	f.Equal(s.output(f.Candidate(f.Base, "echo two >a"), list), "./target/CACHEDIR.TAG\n./target/debug/deps/app-1")
	f.Equal(s.output(f.Candidate(f.Base, "echo changed >build.rs"), list), "")
}
