#!/bin/sh
set -e
trap 'deskhand close' EXIT
deskhand open Dolphin
deskhand click april.txt
deskhand click may.txt --with ctrl
deskhand rightclick may.txt
deskhand menu Cut
deskhand dblclick Archive
deskhand press Control+v
