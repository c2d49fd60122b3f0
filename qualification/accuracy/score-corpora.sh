#!/usr/bin/env bash
# Fetches the projects of corpora.txt whose line matches a pattern, and scores each.
# Packages and the oracles' answers are kept, so that a second run only builds and scores.
#
# usage: score-corpora.sh COMPASS [PATTERN [FLAG of compass qualify]...]
set -euo pipefail

compass=$(realpath "$1")
pattern=${2:-.}
shift $(($# < 2 ? $# : 2))
list=$(dirname "$0")/corpora.txt
# Not inside this repository, whose go.mod and ignore rules would be inputs.
store=${COMPASS_CORPORA:-${XDG_CACHE_HOME:-$HOME/.cache}/compass/corpora}

# fetch SOURCE NAME VERSION unpacks a package in the current folder. It runs none of its code.
fetch() {
	case $1 in
	go)
		go mod download "$2@$3"
		cp -R "$(go list -m -f '{{.Dir}}' "$2@$3")/." .
		chmod -R u+w .
		;;
	npm)
		archive=$(npm pack --silent --ignore-scripts "$2@$3")
		tar -xzf "$archive" --strip-components=1
		rm "$archive"
		;;
	pypi)
		python3 -m pip install --quiet --no-deps --no-compile --only-binary :all: --target . "$2==$3"
		;;
	maven)
		mvn --quiet --batch-mode dependency:unpack -Dartifact="$2:$3:jar:sources" -DoutputDirectory=.
		rm -rf target
		;;
	*)
		echo "$list: unknown source $1" >&2
		return 1
		;;
	esac
}

scored=0
while read -r -u 3 language source name version folder excludes; do
	[[ $source == goroot ]] && version=$(go env GOVERSION)
	home=$store/$source/${name//\//+}@$version
	tree=$home/tree
	if [[ $source == goroot ]]; then
		tree=$(go env GOROOT)
	elif [[ ! -d $tree ]]; then
		rm -rf "$tree.part"
		mkdir -p "$tree.part"
		(cd "$tree.part" && fetch "$source" "$name" "$version")
		mv "$tree.part" "$tree"
	fi
	flags=(--accuracy --language "$language" --answers "$home/answers")
	read -r -a globs <<<"$excludes"
	for glob in ${globs[@]+"${globs[@]}"}; do
		flags+=(--exclude "$glob")
	done
	echo "== $name $version"
	"$compass" qualify "${flags[@]}" "$@" "$tree/$folder"
	scored=$((scored + 1))
done 3< <(grep -v -e '^#' -e '^$' "$list" | grep -E -e "$pattern")

if ((scored == 0)); then
	echo "no line of $list matches $pattern" >&2
	exit 2
fi
