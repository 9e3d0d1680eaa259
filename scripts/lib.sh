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

say() { printf '==> %s\n' "$*" >&2; }
die() { printf '%s: %s\n' "$0" "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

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

need_linter() {
	provide "$linter_dir" go_tool golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint "$linter_version"
}

need_releaser() { provide "$releaser_dir" go_tool goreleaser github.com/goreleaser/goreleaser/v2 "$releaser_version"; }

need_new_tmux() {
	[ -e "$tmux_dir" ] || have micromamba || die "install micromamba, or name a tmux of your own: RIG_TEST_TMUX=PATH scripts/test"
	provide "$tmux_dir" from_conda "tmux=$tmux_version"
}
