#!/bin/sh
set -e
trap 'deskhand close' EXIT
deskhand open Kate
deskhand select_text "the document" urgent
deskhand menu "Selection > Capitalization > Uppercase"
deskhand menu "File > Save"
