# Debian 12 apps for the coverage benchmark. scenes.py opens them.
#
# `menu`, `dialog` and `first` are each a line of xdotool arguments, in which WINDOW stands for the
# main window's id. `menu` opens a menu, `dialog` opens a dialog when no menu is open, and `first`
# gets past what an app shows before its main window is ready.
# Apps with `aside: true` are kept for scoring: nothing is tuned on them.

- name: idle
  toolkit: Tk
  packages: [idle-python3.11]
  command: [idle-python3.11, -e, notes.txt]
  menu: key alt+f
  dialog: key ctrl+h

- name: git-gui
  toolkit: Tk
  packages: [git, git-gui]
  command: [sh, -c, "git init -q && exec git gui"]
  menu: mousemove --window WINDOW 40 12 click 1
  dialog: key ctrl+n

# It does not start where the package tklib is installed.
- name: scid
  toolkit: Tk
  packages: [scid]
  command: [scid]
  first: key alt+F4
  menu: key alt+f
  dialog: key ctrl+shift+h

- name: gitk
  toolkit: Tk
  packages: [git, gitk]
  command:
    - sh
    - -c
    - "git init -q && git add . && git -c user.name=Ada -c user.email= commit -qm Notes && exec gitk"
  menu: mousemove --window WINDOW 20 12 click 1
  dialog: key shift+F4

- name: tkdiff
  toolkit: Tk
  packages: [tkcvs]
  command: [tkdiff, notes.txt, /etc/debian_version]
  menu: key alt+f
  dialog: key ctrl+f
  aside: true

- name: fluid
  toolkit: FLTK
  packages: [fluid]
  command: [fluid]
  first: key alt+F4
  menu: mousemove --window WINDOW 20 12 click 1
  dialog: key alt+p

- name: dillo
  toolkit: FLTK
  packages: [dillo]
  command: [dillo]
  menu: key alt+f
  dialog: key ctrl+t sleep 0.3 key ctrl+q

- name: flsudoku
  toolkit: FLTK
  packages: [fltk1.3-games]
  command: [flsudoku]
  menu: mousemove --window WINDOW 30 12 click 1
  dialog: key F1

- name: seaview
  toolkit: FLTK
  packages: [seaview]
  command: [seaview]
  menu: mousemove --window WINDOW 25 15 click 1
  dialog: mousemove --window WINDOW 25 15 click 1 sleep 0.3 mousemove_relative 45 320 click 1
  aside: true

- name: xpdf
  toolkit: Motif
  packages: [xpdf, xfonts-base, xfonts-75dpi, xfonts-100dpi]
  command: [xpdf]
  menu: mousemove --window WINDOW 200 200 click 3
  dialog: key o

- name: grace
  toolkit: Motif
  packages: [grace, xfonts-base, xfonts-75dpi, xfonts-100dpi]
  command: [xmgrace]
  menu: mousemove --window WINDOW 25 15 click 1
  dialog: key ctrl+o

- name: nedit
  toolkit: Motif
  packages: [nedit, xfonts-base, xfonts-75dpi, xfonts-100dpi]
  command: [nedit, notes.txt]
  menu: mousemove --window WINDOW 22 14 click 1
  dialog: key ctrl+r
  aside: true

# xterm has no dialogs, so a second menu stands in for one.
- name: xterm
  toolkit: Xaw
  packages: [xterm, xfonts-base]
  command: [xterm, -e, sh, -c, "cat notes.txt; exec sh"]
  menu: mousemove --window WINDOW 200 100 keydown ctrl mousedown 1 keyup ctrl
  dialog: mousemove --window WINDOW 200 100 keydown ctrl mousedown 2 keyup ctrl

- name: xfig
  toolkit: Xaw
  packages: [xfig, xfonts-base, xfonts-75dpi, xfonts-100dpi]
  command: [xfig, -nosplash]
  menu: mousemove --window WINDOW 25 12 mousedown 1
  dialog: key alt+o

# The setting turns off a warning that only root would get.
- name: xfe
  toolkit: FOX
  packages: [xfe]
  command:
    - sh
    - -c
    - "d=$XDG_CONFIG_HOME/xfe; mkdir $d; printf '[OPTIONS]\\nroot_warn=0\\n' >$d/xferc; exec xfe"
  menu: key alt+f
  dialog: key ctrl+n

- name: mtpaint
  toolkit: GTK 2
  packages: [mtpaint, libatk-adaptor, libgail-common]
  command: [mtpaint]
  first: key alt+F4
  menu: key alt+f
  dialog: key ctrl+n

- name: gpicview
  toolkit: GTK 2
  packages: [gpicview, libatk-adaptor, libgail-common]
  command: [gpicview]
  menu: mousemove --window WINDOW 100 100 click 3
  dialog: key p

- name: gerbv
  toolkit: GTK 2
  packages: [gerbv, libatk-adaptor, libgail-common]
  command: [gerbv]
  menu: key alt+f
  dialog: key ctrl+o

- name: xournal
  toolkit: GTK 2
  packages: [xournal, libatk-adaptor, libgail-common]
  command: [xournal]
  menu: key alt+f
  dialog: key alt+p sleep 0.3 key z
  aside: true

- name: mousepad
  toolkit: GTK 3
  packages: [mousepad]
  command: [mousepad, notes.txt]
  menu: key alt+f
  dialog: key ctrl+o

- name: geany
  toolkit: GTK 3
  packages: [geany]
  command: [geany, notes.txt]
  menu: key alt+f
  dialog: key ctrl+h

- name: thunar
  toolkit: GTK 3
  packages: [thunar]
  command: [thunar]
  menu: key alt+f
  dialog: key ctrl+shift+n

- name: galculator
  toolkit: GTK 3
  packages: [galculator]
  command: [galculator]
  menu: key alt+v
  dialog: key alt+e sleep 0.3 key Up Return

- name: pluma
  toolkit: GTK 3
  packages: [pluma]
  command: [pluma, notes.txt]
  menu: key alt+f
  dialog: key ctrl+h
  aside: true

- name: atril
  toolkit: GTK 3
  packages: [atril]
  command: [atril]
  menu: key alt+f
  dialog: key alt+e sleep 0.3 key o
  aside: true

- name: gnome-text-editor
  toolkit: GTK 4
  packages: [gnome-text-editor]
  command: [gnome-text-editor, notes.txt]
  menu: key F10
  dialog: key ctrl+o

- name: gnome-chess
  toolkit: GTK 4
  packages: [gnome-chess]
  command: [gnome-chess]
  menu: mousemove --window WINDOW 557 27 click 1
  dialog: mousemove --window WINDOW 557 27 click 1 sleep 0.5 mousemove_relative 0 237 click 1

- name: ghex
  toolkit: GTK 4
  packages: [ghex]
  command: [ghex, notes.txt]
  menu: mousemove --window WINDOW 655 27 click 1
  dialog: mousemove --window WINDOW 655 27 click 1 sleep 0.5 mousemove_relative 0 455 click 1
  aside: true

- name: featherpad
  toolkit: Qt 5
  packages: [featherpad]
  command: [featherpad, notes.txt]
  menu: key alt+f
  dialog: key ctrl+shift+p

- name: speedcrunch
  toolkit: Qt 5
  packages: [speedcrunch]
  command: [speedcrunch]
  menu: key alt+s
  dialog: key ctrl+l

- name: kcalc
  toolkit: Qt 5
  packages: [kcalc]
  command: [kcalc]
  menu: key alt+s
  dialog: key ctrl+shift+comma

- name: kwrite
  toolkit: Qt 5
  packages: [kwrite]
  command: [kwrite, notes.txt]
  menu: key alt+f
  dialog: key ctrl+alt+comma
  aside: true

- name: juffed
  toolkit: Qt 5
  packages: [juffed]
  command: [juffed, notes.txt]
  menu: key alt+f
  dialog: key alt+t sleep 0.3 key Up Return
  aside: true

- name: linguist
  toolkit: Qt 6
  packages: [linguist-qt6, qt6-qpa-plugins]
  command: [/usr/lib/qt6/bin/linguist]
  menu: key alt+f
  dialog: key ctrl+o

- name: designer
  toolkit: Qt 6
  packages: [designer-qt6, qt6-qpa-plugins]
  command: [/usr/lib/qt6/bin/designer]
  first: key Escape
  menu: key alt+f
  dialog: key ctrl+n

- name: xchm
  toolkit: wxWidgets
  packages: [xchm]
  command: [xchm]
  menu: key alt+f
  dialog: key ctrl+o

- name: treesheets
  toolkit: wxWidgets
  packages: [treesheets]
  command: [treesheets]
  menu: key alt+f
  dialog: mousemove --window WINDOW 20 12 click 1 sleep 0.3 mousemove_relative 50 200 click 1
  aside: true

# The settings turn off the help window and the tip of the day.
- name: jedit
  toolkit: Swing
  packages: [jedit, default-jre, libatk-wrapper-java-jni]
  command:
    - sh
    - -c
    - "mkdir .jedit; printf 'firstTime=false\\ntip.show=false\\n' >.jedit/properties; exec jedit -noserver -nosplash notes.txt"
  menu: key alt+f
  dialog: key ctrl+f

- name: logisim
  toolkit: Swing
  packages: [logisim, default-jre, libatk-wrapper-java-jni]
  command: [java, -jar, /usr/share/logisim/logisim.jar, -nosplash]
  menu: mousemove --window WINDOW 18 10 click 1
  dialog: key ctrl+o

- name: writer
  toolkit: LibreOffice
  packages: [libreoffice-writer, libreoffice-gtk3]
  command: [soffice, --nologo, --norestore, --writer, notes.txt]
  menu: key alt+f
  dialog: key ctrl+h

- name: calc
  toolkit: LibreOffice
  packages: [libreoffice-calc, libreoffice-gtk3]
  command: [soffice, --nologo, --norestore, --calc]
  menu: key alt+f
  dialog: key ctrl+1

# No host name resolves, which keeps it off the network.
- name: chromium
  toolkit: Chromium
  packages: [chromium]
  command: [chromium, "--host-resolver-rules=MAP * ~NOTFOUND", notes.txt]
  menu: key alt+f
  dialog: key ctrl+s
