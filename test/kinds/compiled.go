package kinds

var golang = Kind{
	Name: "go",
	Files: map[string]string{
		"go.mod":             "module shop\n\ngo 1.22\n",
		"lib/lib.go":         "package lib\n\nfunc Value() int { return helper() }\n",
		"lib/helper.go":      "package lib\n\nfunc helper() int { return 1 }\n",
		"lib/lib_test.go":    goTest("lib", `"os"`, `Value() != 1 || os.WriteFile("leftover", nil, 0o600) != nil`),
		"tool/main.go":       "package main\n\nfunc main() {}\n",
		"named/run_test.go":  goTest("named", `"os/exec"`, `exec.Command("go", "run", "../tool").Run() != nil`),
		"script/run.sh":      "#!/bin/sh\ngo vet ../vetted || exit\nexit 0\n",
		"vetted/vetted.go":   "package vetted\n",
		"script/run_test.go": goTest("script", `"os/exec"`, `exec.Command("./run.sh").Run() != nil`),
	},
	Check: "go test ./...",
	Touch: `echo "var _ = $$" >>lib/lib.go`,
	Sound: map[string]string{"new package": "mkdir -p extra; echo package extra >extra/extra.go"},
	Broken: map[string]string{
		"wrong value":              replace("lib/helper.go", "return 1", "return 2"),
		"deleted source":           "rm lib/helper.go",
		"needs a leftover":         `printf 'package lib\nimport _ "embed"\n//go:embed leftover\nvar _ string\n' >lib/embed.go`,
		"broken program":           replace("tool/main.go", `\(\) .*`, "() { panic(1) }"),
		"broken behind the script": `printf 'func f() { return; println() }\n' >>vetted/vetted.go`,
		"broken script":            replace("script/run.sh", "exit 0", "exit 1"),
	},
}

func goTest(name, imported, failure string) string {
	return "package " + name + "\n\nimport (\n" + imported + "\n\"testing\"\n)\n\nfunc TestIt(t *testing.T) {\n\tif " + failure + " {\n\t\tt.Fail()\n\t}\n}\n"
}

var cargo = Kind{
	Name: "cargo",
	Files: map[string]string{
		".gitignore":      "/target\n",
		"Cargo.toml":      "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"build.rs":        "fn main() {\n    std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", \"0\").unwrap();\n}\n",
		"src/lib.rs":      "mod helper;\npub fn value() -> i32 { helper::value() + include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\")) }\n",
		"src/helper.rs":   "pub fn value() -> i32 { 1 }\n",
		"src/bin/tool.rs": "fn main() {}\n",
		"tests/all.rs": `#[test]
fn works() {
    assert_eq!(shop::value(), 1);
    let tool = std::env::current_exe().unwrap().parent().unwrap().join("../tool");
    assert!(std::process::Command::new(tool).status().unwrap().success());
    std::fs::write("leftover", "").unwrap();
}
`,
	},
	Generate: "cargo generate-lockfile",
	Check:    "cargo test",
	Touch:    `echo "const _: u32 = $$;" >>src/lib.rs`,
	Sound:    map[string]string{"new module": "touch src/extra.rs; grep -q extra src/lib.rs || echo 'mod extra;' >>src/lib.rs"},
	Broken: map[string]string{
		"wrong value":         replace("src/helper.rs", " 1 ", " 2 "),
		"deleted source":      "rm src/helper.rs",
		"deleted program":     "rm src/bin/tool.rs",
		"no longer generated": "echo 'fn main() {}' >build.rs",
		"needs a leftover":    `echo 'const _: &str = include_str!("../leftover");' >>src/lib.rs`,
	},
}

var c = Kind{
	Name: "c",
	Files: map[string]string{
		".gitignore": "*.o\n/run\n",
		// As in many a Makefile, no object depends on the header.
		"Makefile": "test: run\n\t./run && touch leftover\nrun: main.o util.o\n\t$(CC) -o $@ main.o util.o\n",
		"util.h":   "#define VALUE 1\nint value(void);\n",
		"util.c":   "#include \"util.h\"\nint value(void) { return VALUE; }\n",
		"main.c":   "#include \"util.h\"\nint main(void) { return value() != 1; }\n",
	},
	Check: "make test",
	Touch: `echo "/* $$ */" >>util.c`,
	Sound: map[string]string{"text file": "echo more >>NOTES"},
	Broken: map[string]string{
		"broken header":    replace("util.h", "VALUE 1", "VALUE 2"),
		"broken and built": replace("util.h", "VALUE 1", "VALUE 2") + "; echo >>util.c",
		"deleted source":   "rm util.c",
		"needs a leftover": `echo '#include "leftover"' >>main.c`,
	},
}
