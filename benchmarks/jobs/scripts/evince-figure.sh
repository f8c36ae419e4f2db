#!/bin/sh
set -e
trap 'deskhand close' EXIT
deskhand open "Document Viewer" report.pdf >/dev/null
deskhand text | grep "Net revenue"
