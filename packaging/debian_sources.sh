# shellcheck shell=bash disable=SC2154
# Fetches Debian 13's source packages. apt gets lists of its own, in `work`, so that the host's stay as they are.

apt_options=(-qq -o "Dir::Etc::SourceList=$work/apt/sources.list" -o "Dir::Etc::SourceParts=$work/apt/parts"
    -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt/cache" -o "APT::Sandbox::User=$(id -un)")

list_sources() {
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ $mirror ]] || { echo "apt knows no mirror of Debian; run apt-get update on a Debian system." >&2 && exit 1; }
    mkdir -p "$work"/apt/{parts,lists/partial,cache/archives/partial}
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" > "$work/apt/sources.list"
    apt-get "${apt_options[@]}" --error-on=any update
}

newest_source_version() {
    apt-cache "${apt_options[@]}" showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort --version-sort | tail -1
}

# enter_source NAME VERSION: unpacks it in source/NAME, beside what was downloaded, and goes into it.
enter_source() {
    rm -rf "$work/source/$1"
    mkdir -p "$work/source/$1"
    cd "$work/source/$1" || exit
    apt-get "${apt_options[@]}" source --only-source "$1=$2"
    cd ./*/ || exit
}
