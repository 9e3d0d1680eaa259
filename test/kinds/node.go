package kinds

// tarball writes a package with that many files into ~/packages.
const tarball = `tarball() (
	mkdir -p ~/packages/package; cd ~/packages; echo "{\"name\": \"$1\", \"version\": \"1.0.0\"}" >package/package.json; touch package/index.js
	for n in $(seq "$2"); do echo "// $n" >package/$n.js; done; tar -czf "$1.tgz" package; rm -r package
)
tarball first "${FILES_IN_DEPENDENCY:-1}"; tarball second 1
`

const (
	// nodeBuild copies the sources to dist, and deletes nothing there, as tsc does not.
	nodeBuild = "require('fs').cpSync('src', 'dist', {recursive: true})\n"
	nodeTest  = "require('assert').equal(require('shop'), 1)\nrequire('fs').writeFileSync('leftover', '')\n"
)

var npm = Kind{
	Name: "npm",
	Files: map[string]string{
		".gitignore":    "node_modules/\ndist/\n",
		"package.json":  `{"name": "shop", "version": "1.0.0", "exports": "./dist/index.js", "scripts": {"prepare": "node build.js", "test": "node test.js"}}`,
		"build.js":      nodeBuild,
		"src/index.js":  "require('first')\nmodule.exports = require('./helper')\n",
		"src/helper.js": "module.exports = 1\n",
		"test.js":       nodeTest,
	},
	Generate: tarball + `npm pkg set dependencies.first="file:$HOME/packages/first.tgz"`,
	Setup:    "npm install --no-package-lock",
	Check:    "npm test",
	Touch:    `echo "// $$" >>src/helper.js`,
	Sound: map[string]string{
		"new module":       `touch src/extra.js; echo "require('./extra')" >>src/index.js`,
		"added dependency": `npm pkg set dependencies.second="file:$HOME/packages/second.tgz"; echo "require('second')" >>src/index.js`,
	},
	Broken: map[string]string{
		"wrong value":        replace("src/helper.js", "= 1", "= 2"),
		"deleted source":     "rm src/helper.js",
		"dropped dependency": "npm pkg delete dependencies.first",
		"needs a leftover":   `echo "require('../leftover')" >>src/index.js`,
	},
}

var pnpm = Kind{
	Name: "pnpm",
	Files: map[string]string{
		".gitignore":          "node_modules/\ndist/\n",
		"package.json":        `{"name": "root", "private": true, "scripts": {"test": "pnpm -r test"}}`,
		"pnpm-workspace.yaml": "packages: [lib, app]\n",
		"lib/package.json":    `{"name": "shop", "version": "1.0.0", "main": "dist/index.js", "scripts": {"prepare": "node build.js"}}`,
		"lib/build.js":        nodeBuild,
		"lib/src/index.js":    "require('first')\nmodule.exports = require('./helper')\n",
		"lib/src/helper.js":   "module.exports = 1\n",
		"app/package.json":    `{"name": "app", "dependencies": {"shop": "workspace:*"}, "scripts": {"test": "node test.js"}}`,
		"app/test.js":         nodeTest,
	},
	// The lockfile names a package by its path from the project, so the packages are committed.
	Generate: tarball + `mv ~/packages .; (cd lib; npm pkg set dependencies.first=file:../packages/first.tgz); pnpm install --lockfile-only`,
	Setup:    "pnpm install --frozen-lockfile",
	Check:    "pnpm test",
	Touch:    `echo "// $$" >>lib/src/helper.js`,
	Sound: map[string]string{
		"new module": `touch lib/src/extra.js; echo "require('./extra')" >>lib/src/index.js`,
		"added dependency": `(cd lib; npm pkg set dependencies.second=file:../packages/second.tgz); pnpm install --no-frozen-lockfile
			echo "require('second')" >>lib/src/index.js`,
	},
	Broken: map[string]string{
		"wrong value":        replace("lib/src/helper.js", "= 1", "= 2"),
		"deleted source":     "rm lib/src/helper.js",
		"dropped dependency": "(cd lib; npm pkg delete dependencies.first); pnpm install --no-frozen-lockfile",
		"stale lockfile":     "(cd app; npm pkg set dependencies.first=file:../packages/first.tgz)",
		"needs a leftover":   `echo "require('../../app/leftover')" >>lib/src/index.js`,
	},
}
