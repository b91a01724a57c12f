#!/usr/bin/env bash
# No frozen file of a release has been changed or removed.
set -euo pipefail
cd "$(dirname "$0")/0.1"
sha256sum --check --quiet SHA256SUMS
