#!/usr/bin/env bash
# Regenerates datasets/example: crawls the demo's invented stores and publishes them.
# Scan ids, times and timings differ from one crawl to the next; the scores do not.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sitewave=${SITEWAVE:-$work/sitewave}
[[ -x $sitewave ]] || go build -o "$sitewave" ./cmd/sitewave

cat >"$work/meta.yaml" <<META
title: Invented stores
version: 1.0.0
description: An example of a release. Its stores are invented, so its figures say nothing about the real web.
authors: [{name: The Sitewave project}]
date: $(date -u +%F)
url: https://github.com/sitewave-project/sitewave/tree/main/datasets/example
META

"$sitewave" demo --out "$work/demo" >/dev/null
"$sitewave" publish "$work/demo/stores" --out "$work/example" --meta "$work/meta.yaml" >/dev/null
rm -rf datasets/example
mv "$work/example" datasets/example
"$sitewave" verify datasets/example
