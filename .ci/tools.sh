# shellcheck shell=bash
# Gets the checkers and puts them on PATH.

# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../scripts/setup.sh"

lint=${RESTAGE_LINT:-$cache/lint}
provide "$lint" "$root/.ci/lint.yml" install_packages
PATH=$lint/bin:$PATH
