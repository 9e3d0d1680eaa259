# shellcheck shell=bash
# Installs what the other scripts need. Source it from the root of the checkout.

# shellcheck source=test/sandbox/versions.env
. test/sandbox/versions.env

# Outside the checkout, so that every clone shares it. Package sandbox looks here too.
tools=${RIG_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/rig-test}
claude_dir=$tools/claude-$claude_version
codex_dir=$tools/codex-$codex_version
linter_dir=$tools/golangci-lint-$linter_version
releaser_dir=$tools/goreleaser-$releaser_version
tmux_dir=$tools/tmux-$tmux_version
pnpm_dir=$tools/pnpm-$pnpm_version
uv_dir=$tools/uv-$uv_version
rust_dir=$tools/rust

say() { printf '==> %s\n' "$*" >&2; }
die() { printf '%s: %s\n' "$0" "$*" >&2; exit 1; }

# have PROGRAM, where "pytest" stands for the system's Python with the modules that the tests' projects use.
have() {
	case $1 in
	pytest) /usr/bin/python3 -c 'import setuptools, ensurepip, pip, pytest, wheel' >/dev/null 2>&1 ;;
	*) command -v "$1" >/dev/null 2>&1 ;;
	esac
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif have sudo; then
		sudo "$@"
	else
		die "run this as root, then try again: $*"
	fi
}

# packages_of MANAGER PROGRAM prints the packages that provide a program.
packages_of() {
	case $1:$2 in
	brew:node | brew:npm) echo node ;;
	brew:cc) die "no C compiler: run xcode-select --install" ;;
	apt-get:cc) echo gcc libc6-dev ;;
	apk:cc) echo gcc musl-dev ;;
	*:cc) echo gcc ;;
	*:node) echo nodejs ;;
	brew:pytest) die "run: /usr/bin/python3 -m pip install --user pytest setuptools wheel" ;;
	apt-get:pytest) echo python3-venv python3-pip python3-pytest python3-setuptools python3-wheel ;;
	pacman:pytest) echo python-pip python-pytest python-setuptools python-wheel ;;
	apk:pytest) echo py3-pip py3-pytest py3-setuptools py3-wheel ;;
	*:pytest) echo python3-pip python3-pytest python3-setuptools python3-wheel ;;
	brew:cargo | pacman:cargo) echo rust ;;
	*) echo "$2" ;;
	esac
}

# need PROGRAM... installs those that are missing with the system's package manager.
need() {
	local program manager missing='' packages=''
	have go || die "install Go first: see go.mod for the version"
	for program; do have "$program" || missing="$missing $program"; done
	[ -n "$missing" ] || return 0

	for manager in apt-get dnf pacman apk brew ''; do have "$manager" && break; done
	[ -n "$manager" ] || die "found no package manager; install these and try again:$missing"
	for program in $missing; do packages="$packages $(packages_of "$manager" "$program")"; done

	say "installing$packages"
	# shellcheck disable=SC2086 # a list of words
	case $manager in
	apt-get)
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages
		;;
	dnf) as_root dnf install -q -y $packages ;;
	pacman) as_root pacman -S --needed --noconfirm $packages ;;
	apk) as_root apk add $packages ;;
	brew) brew install $packages ;;
	esac
}

# provide DIR INSTALLER ARG... runs `INSTALLER STAGE ARG...` unless DIR exists. DIR is a link
# made last, so that neither an interrupted run nor two at once leave half a tool there.
provide() (
	dir=$1 installer=$2
	shift 2
	[ ! -e "$dir" ] || exit 0
	say "installing ${dir##*/} into $tools"
	mkdir -p "$tools"
	stage=$(mktemp -d "$tools/.${dir##*/}.XXXXXX")
	trap '[ "$dir" -ef "$stage" ] || rm -rf "$stage"' EXIT
	"$installer" "$stage" "$@" || die "could not install ${dir##*/}"
	[ -e "$dir" ] || ln -sfn "${stage##*/}" "$dir"
)

# from_npm STAGE PACKAGE PROGRAM
from_npm() {
	# Claude Code's install script is what puts its binary in place.
	npm install --prefix "$1" --no-audit --no-fund --ignore-scripts=false --loglevel=error "$2" >&2 &&
		[ -x "$1/node_modules/.bin/$3" ]
}

# from_conda STAGE PACKAGE=VERSION
from_conda() {
	have micromamba && micromamba create -q -y -p "$1/conda" --override-channels -c conda-forge "$2" >&2 &&
		ln -s conda/bin "$1/bin"
}

# go_tool STAGE PACKAGE MODULE VERSION takes a ready binary where it can: compiling one takes minutes.
go_tool() { from_conda "$1" "$2=$4" || GOBIN=$1/bin go install "$3@v$4"; }

need_harnesses() {
	provide "$claude_dir" from_npm "@anthropic-ai/claude-code@$claude_version" claude
	provide "$codex_dir" from_npm "@openai/codex@$codex_version" codex
}

# from_folder STAGE FOLDER stands for programs that are installed already.
from_folder() { ln -s "$2" "$1/bin"; }

from_conda_or_path() {
	from_conda "$1" "$2=$3" || { have "$2" && from_folder "$1" "$(dirname "$(command -v "$2")")"; } ||
		die "install $2 or micromamba, then try again"
}

# The tools of the projects that the tests build, and of the repositories that they clone.
need_toolchains() {
	need git-crypt git-lfs make pytest cargo
	provide "$pnpm_dir" from_npm "pnpm@$pnpm_version" pnpm
	provide "$uv_dir" from_conda_or_path uv "$uv_version"
	# The real programs, since rustup's stand-ins need the user's home.
	provide "$rust_dir" from_folder "$(rustc --print sysroot)/bin"
}

need_linter() {
	provide "$linter_dir" go_tool golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint "$linter_version"
}

need_releaser() { provide "$releaser_dir" go_tool goreleaser github.com/goreleaser/goreleaser/v2 "$releaser_version"; }

need_new_tmux() {
	[ -e "$tmux_dir" ] || have micromamba || die "install micromamba, or name a tmux of your own: RIG_TEST_TMUX=PATH scripts/test"
	provide "$tmux_dir" from_conda "tmux=$tmux_version"
}
