package kinds

import "maps"

var pythonSources = map[string]string{
	".gitignore":           "__pycache__\n.pytest_cache\n*.egg-info\n.venv\n",
	"src/shop/__init__.py": "from .helper import VALUE\n",
	"src/shop/helper.py":   "VALUE = 1\n",
	"tests/test_shop.py": `import pathlib, unittest
import shop

class Shop(unittest.TestCase):
    def test_value(self):
        self.assertEqual(shop.VALUE, 1)
        pathlib.Path("leftover").touch()
`,
}

var pythonFaults = map[string]string{
	"wrong value":      replace("src/shop/helper.py", "= 1", "= 2"),
	"deleted source":   "rm src/shop/helper.py",
	"needs a leftover": `echo 'open("leftover").close()' >>src/shop/__init__.py`,
}

const newPythonFunction = `echo 'def extra(): return 3' >>src/shop/__init__.py; printf 'from shop import extra\n' >tests/test_extra.py`

func with(base, more map[string]string) map[string]string {
	all := maps.Clone(base)
	maps.Copy(all, more)
	return all
}

var editable = Kind{
	Name: "python-editable",
	Files: with(pythonSources, map[string]string{
		"pyproject.toml": "[build-system]\nrequires = [\"setuptools\"]\nbuild-backend = \"setuptools.build_meta\"\n[project]\nname = \"shop\"\nversion = \"1\"\n",
	}),
	Install:  "python3 -m venv --without-pip --system-site-packages .venv; .venv/bin/python -m pip install -q --no-build-isolation -e .",
	Activate: ".venv",
	Check:    "python3 -m pytest -q",
	Touch:    `echo "# $$" >>src/shop/helper.py`,
	Sound:    map[string]string{"new function with its test": newPythonFunction},
	Broken:   pythonFaults,
}

// wheel writes a package that holds one empty module into ~/wheels.
const wheel = `wheel() { mkdir -p ~/wheels; python3 - "$1" <<'EOF'
import os, sys, zipfile
name = sys.argv[1]
with zipfile.ZipFile(os.path.expanduser(f"~/wheels/{name}-1-py3-none-any.whl"), "w") as z:
    z.writestr(name + ".py", "")
    z.writestr(name + "-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    z.writestr(name + "-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    z.writestr(name + "-1.dist-info/RECORD", "".join(f"{n},,\n" for n in z.namelist() + [name + "-1.dist-info/RECORD"]))
EOF
}
`

var uv = Kind{
	Name: "python-uv",
	Files: with(pythonSources, map[string]string{
		"pyproject.toml": "[build-system]\nrequires = [\"uv_build\"]\nbuild-backend = \"uv_build\"\n" +
			"[project]\nname = \"shop\"\nversion = \"1\"\nrequires-python = \">=3.9\"\ndependencies = []\n",
	}),
	Generate: wheel + `wheel first; wheel second; printf '[tool.uv]\nno-index = true\nfind-links = ["%s"]\n' ~/wheels >>pyproject.toml
		uv add -q --no-sync first; echo 'import first' >>src/shop/__init__.py`,
	Activate: ".venv",
	Setup:    "uv sync --frozen",
	Check:    "uv run python -m unittest discover -s tests",
	Touch:    `echo "# $$" >>src/shop/helper.py`,
	Sound: map[string]string{
		"new function with its test": newPythonFunction,
		"added dependency":           "uv add -q second; echo 'import second' >>src/shop/__init__.py",
	},
	Broken: with(pythonFaults, map[string]string{"dropped dependency": "uv remove -q first"}),
}
