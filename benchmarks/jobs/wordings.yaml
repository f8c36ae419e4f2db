# What each job says to Deskhand. `open` attaches to an app, and the steps up to the next `open` are
# one batch. `call` is any other tool. FOLDER stands for the job's own folder.
#
# Word a new job before looking at its app's tree. When a step fails, mend Deskhand.

mousepad-save-as:
  - open: Mousepad
  - fill: {target: the document, value: "Grüße, Привет, 你好, مرحبا 🙂\nSecond line"}
  - menu: File > Save As
  - fill: {target: the Name field, value: FOLDER/заметки.txt}
  - click: the Save button
  - wait: The window title contains заметки.txt

mousepad-replace:
  - open: Mousepad
  - menu: Search > Find and Replace
  - fill: {target: the Search for field, value: cat}
  - fill: {target: the Replace with field, value: dog}
  - check: Match whole word
  - check: Replace all in
  - click: the Replace All button
  - click: the Close button
  - menu: File > Save

mousepad-preferences:
  - open: Mousepad
  - menu: Edit > Preferences
  - check: Show line numbers
  - click: the Editor tab
  - fill: {target: the tab width, value: 3}
  - select: {target: the tab mode, value: Insert Spaces}
  - press: Escape  # Corrected from "click: the Close button": the dialog has none.

mousepad-open-and-close:
  - open: Mousepad
  - menu: File > Open
  - dblclick: todo.txt
  - wait: The document contains "Buy milk"
  - press: Control+End
  - type: Call Ada
  - menu: File > Close Tab
  - click: the Save button

calculator-sum:
  - open: Calculator
  - click: the 4 button
  - click: the 8 button
  - click: the plus button
  - click: the 7 button
  - click: the 5 button
  - click: the equals button
  - expect: The display shows 123
  - press: Control+c

calculator-preferences:
  - open: Calculator
  - menu: Main menu > Preferences
  - fill: {target: the number of decimals, value: 2}
  - check: Thousands separators
  - select: {target: the angle units, value: Radians}
  # Added: the app writes its settings only when it quits.
  - press: Escape
  - click: the Close button

featherpad-replace-all:
  - open: FeatherPad
  - menu: Search > Replace
  - fill: {target: the text to be replaced, value: colour}
  - fill: {target: the replacing text, value: color}
  - click: the Replace all button
  - menu: File > Save

featherpad-sort-and-save-as:
  - open: FeatherPad
  - menu: Edit > Select All
  - menu: Edit > Sort Lines
  - menu: File > Save As
  - fill: {target: the File name field, value: sorted.txt}
  - click: the Save button

# Thunar's icon view has no files in its tree, so each of its jobs first pays for a change of view.
thunar-folder-and-rename:
  - open: Thunar
  - menu: View > List View
  - menu: File > Create Folder
  - fill: {target: the name field, value: Invoices}
  - click: the Create button
  - rightclick: draft.txt
  - click: Rename
  - fill: {target: the name field, value: final.txt}
  - click: the Rename button
  - wait: final.txt is in the list

thunar-drag:
  - open: Thunar
  - menu: View > List View
  - drag: {source: draft.txt, target: the Archive folder}
  - wait: draft.txt is not in the list

thunar-copy:
  - open: Thunar
  - menu: View > List View
  - rightclick: draft.txt
  - click: Copy
  - dblclick: the Archive folder
  - menu: Edit > Paste
  - wait: draft.txt is in the list

thunar-permissions:
  - open: Thunar
  - menu: View > List View
  - rightclick: draft.txt
  - click: Properties
  - click: the Permissions tab
  - select: {target: the Others drop-down, value: None}
  - click: the Close button

calc-sum:
  - open: LibreOffice
  - fill: {target: cell A1, value: 120}
  - fill: {target: cell A2, value: 80.5}
  - fill: {target: cell A3, value: 42}
  - fill: {target: cell A4, value: "=SUM(A1:A3)"}
  - expect: Cell A4 is 242.5
  - menu: File > Save As
  - fill: {target: the Name field, value: FOLDER/budget.ods}
  - click: the Save button
  - wait: The window title contains budget.ods

calc-sort:
  - open: LibreOffice
  - click: cell B2
  - menu: Data > Sort Descending
  - expect: Cell A2 is "Pears"
  - menu: File > Save

calc-format-and-rename:
  - open: LibreOffice
  - click: cell B2
  - menu: Format > Cells
  - click: the Numbers tab
  - select: {target: the Category list, value: Percent}
  - click: the OK button
  - menu: Sheet > Rename Sheet
  - fill: {target: the Name field, value: Stock 2027}
  - click: the OK button
  - press: Control+s

writer-heading-and-table:
  - open: LibreOffice
  - select: {target: the paragraph style drop-down, value: Heading 1}
  - type: Quarterly report
  - press: Enter
  - menu: Table > Insert Table
  - fill: {target: the Columns field, value: 3}
  - fill: {target: the Rows field, value: 4}
  - click: the Insert button
  - type: Region
  - press: Tab
  - type: Sales
  - menu: File > Save As
  - fill: {target: the Name field, value: FOLDER/report.odt}
  - click: the Save button
  - wait: The window title contains report.odt

writer-format:
  - open: LibreOffice
  - menu: Edit > Select All
  - click: the Bold button
  - select: {target: the font size drop-down, value: 18 pt}
  - click: the Center button
  - click: the Save button

writer-replace:
  - open: LibreOffice
  - menu: Edit > Find and Replace
  - fill: {target: the Find field, value: Smith}
  - fill: {target: the Replace field, value: Müller}
  - check: Match case
  - click: the Replace All button
  - click: the OK button
    optional: true
  - click: the Close button
  - menu: File > Save

chromium-form:
  - open: Chromium
  - fill: {target: the name field, value: Zoë Ångström}
  - fill: {target: the email field, value: zoe@example.org}
  - select: {target: the Country drop-down, value: Peru}
  - click: Express delivery
  - check: I agree to the terms
  - click: the Place order button
  - wait: The page says "Thank you"

chromium-drag:
  - open: Chromium
  - drag: {source: the Write tests card, target: the Done column}

chromium-long-table:
  - open: Chromium
  - click: Delete in the row of Invoice 173
  - click: OK

chromium-upload:
  - open: Chromium
  - click: the Choose File button
  - press: Control+l
  - type: FOLDER/receipt.txt
  - click: the Open button
  - click: the Upload button
  - wait: The page says "Uploaded"

calculator-to-mousepad:
  - open: Calculator
  - type: 1250*12
  - press: Enter
  - press: Control+c
  - open: Mousepad
  - press: Control+End
  - menu: Edit > Paste
  - menu: File > Save

featherpad-to-chromium:
  - open: FeatherPad
  - menu: Edit > Select All
  - menu: Edit > Copy
  - open: Chromium
  - click: the message box
  - press: Control+v
  - click: the Send button
  - wait: The page says "Thank you"

# A second set, worded once the first was done.

mousepad-line-endings:
  - open: Mousepad
  - menu: Edit > Select All
  - menu: Edit > Convert > To Uppercase
  - menu: Document > Line Ending > DOS / Windows
  - menu: File > Save

calculator-advanced:
  - open: Calculator
  - select: {target: the mode drop-down, value: Advanced}
  - click: the 6 key
  - click: the factorial button
  - click: the equals button
  - expect: The result is 720
  - press: Control+c

featherpad-open-and-discard:
  - open: FeatherPad
  - type: Never mind
  - menu: File > Close
  - click: the Discard button
  - menu: File > Open
  - dblclick: plan.txt
  - fill: {target: the editor, value: "Plan B\n"}
  - click: the Save button

calc-insert-row:
  - open: LibreOffice
  - rightclick: cell A3
  - click: Insert
  - click: Entire row
  - click: the OK button
  - fill: {target: cell A3, value: Figs}
  - fill: {target: cell B3, value: 5}
  - menu: File > Save

writer-page-and-pdf:
  - open: LibreOffice
  - menu: Format > Page Style
  - click: the Page tab
  - select: {target: the paper format, value: A5}
  - click: Landscape
  - click: the OK button
  - menu: File > Export As > Export Directly as PDF
  - fill: {target: the Name field, value: FOLDER/letter.pdf}
  - click: the Export button  # Corrected from "the Save button": the dialog has none.

chromium-booking:
  - open: Chromium
  - fill: {target: the arrival date, value: 03/14/2027}
  - fill: {target: the number of guests, value: 3}
  - fill: {target: the budget slider, value: 150}
  - click: More options
  - check: Breakfast
  - click: the Book button
  - wait: The page says "Thank you"

firefox-setting:
  - open: Firefox
  - fill: {target: the search field in the page, value: where to save}
  # Corrected from "Always ask where to save files", its name in earlier versions.
  - check: Ask where to save files

thunderbird-contact:
  - open: Thunderbird
  - click: the Address Book button
  - click: the first New Contact button  # Corrected: there are two.
  - fill: {target: First name, value: Ada}
  - fill: {target: Last name, value: Lovelace}
  - fill: {target: the email address field, value: ada@example.org}
  - click: the Save button

gimp-stroke:
  - open: GIMP
  - menu: Tools > Paint Tools > Pencil
  - drag: {source: "the canvas at 25%,25%", via: ["the canvas at 25%,75%"], target: "the canvas at 75%,75%"}
  - menu: File > Export As
  - choose_file: stroke.jpg
  - click: the Export button

inkscape-rectangle:
  - open: Inkscape
  - click: the Rectangle tool
  - drag: {source: "the canvas at 30%,40%", target: "the canvas at 70%,60%"}
  - menu: File > Save

impress-bullets:
  - open: Impress
  - menu: Slide > New Slide
  # These two were corrected from "the title" and "the outline", which many layouts are called.
  - click: the field that says "Click to add Title"
  - type: Results
  - click: the field that says "Click to add Text"
  - type: "Revenue up\nCosts down\nHiring paused"
  - menu: File > Save

calc-block:
  - open: Calc
  - fill:
      target: A1
      value: "Part\tCount\tPrice\tPlace\nBolt\t1\t1.5\tBin 1\nBolt long\t2\t2.5\tBin 2\n\
        Nut\t3\t3.5\tBin 3\nWasher\t4\t4.5\tBin 4\nHinge\t5\t5.5\tBin 5\nHook\t6\t6.5\tBin 6\n\
        Screw\t7\t7.5\tBin 7\nSpring\t8\t8.5\tBin 8\nPin\t9\t9.5\tBin 9"
  - menu: File > Save
  - call: {text: {}}

dolphin-move:
  - open: Dolphin
  - click: april.txt
  - click: {target: may.txt, with: ctrl}
  - rightclick: may.txt
  - menu: Cut
  - dblclick: Archive
  - press: Control+v

kate-upper-case:
  - open: Kate
  - select_text: {target: the document, text: urgent}
  - menu: Selection > Capitalization > Uppercase
  - menu: File > Save

evince-figure:
  - call: {open: {app: Document Viewer, file: report.pdf}}
  - call: {read: {question: What is the net revenue?}}

swing-form:
  - open: Order form
  - fill: {target: Name, value: Ada Lovelace}
  - fill: {target: Quantity, value: 3}
  - select: {target: Size, value: Large}
  - click: Cherry
  - check: Subscribe
  - click: the Save button

two-windows:
  - open: FeatherPad
  - window: {size: 700x600, position: "0,0"}
  - open: Mousepad
  - window: {size: 700x600, position: "800,0"}
  - open: FeatherPad
  - window: close

# The jobs from here on work on what is in no tree, and were worded from screenshots.
xterm-count:
  - open: xterm
  - type: wc -l orders.txt
  - press: Enter
  - wait: The terminal shows "1383 orders.txt"
  - type: tail -n 2 orders.txt > last.txt
  - press: Enter

thunar-icons:
  - open: Thunar
  - rightclick: draft.txt
  - click: Rename
  - fill: {target: the name field, value: final.txt}
  - click: the Rename button
  - wait: There is a file named "final.txt"
  - dblclick: the Archive folder
  - wait: The window shows "old.txt"

wx-grid:
  - open: Stock list
  - expect: The Count in the row of Washer is "305"
  - fill: {target: the Count cell in the row of Nut, value: 95}
  - click: the Save button

chromium-canvas:
  - open: Chromium
  - click: the Add coffee button
  - click: the Add coffee button
  - click: the Add cake button
  - expect: The total is 9.25
  - click: the Pay now button
  - wait: The page says "Payment received"

chromium-no-tree:
  - open: Chromium
  - fill: {target: the Full name field, value: Ada Lovelace}
  - fill: {target: the Email address field, value: ada@example.org}
  - select: {target: the Country drop-down, value: Peru}
  - click: Express delivery
  - check: I agree to the terms
  - click: the Place order button
  - wait: The page says "Thank you"

git-gui-commit:
  - open: Git Gui
  - click: recipe.txt
  - menu: Commit > Stage To Commit
  - fill: {target: the Commit Message box, value: Add sugar to the recipe}
  - click: the Commit button
  # Corrected: a wait for "Created commit" is gone, since the status bar says only "Ready."

idle-replace:
  - open: bill.py
  - menu: Edit > Replace
  - fill: {target: the Find field, value: price}
  - fill: {target: the Replace with field, value: cost}
  - check: Whole word
  - click: the Replace All button
  - menu: File > Save

xfe-folder-and-rename:
  - open: Xfe
  - menu: File > New folder
  - fill: {target: the Create new folder field, value: Invoices}
  - click: the Accept button
  - click: draft.txt
  - menu: File > Rename
  - fill: {target: the To field, value: final.txt}
  - click: the Accept button

# From here on the steps are those that a model found at first sight, with words for its ids.
engrampa-extract:
  - open: engrampa
  - click: invoice.txt
  - click: the Extract button
  - dblclick: Out
  - click: the Extract button

gnumeric-row:
  - open: gnumeric
  - fill: {target: the field that says "A1", value: A5}
  - press: Enter
  - type: "Kiwis\t9\n"
  - menu: File > Save

abiword-replace:
  - open: abiword
  - menu: Edit > Replace
  - fill: {target: Find what, value: Smith}
  - fill: {target: Replace with, value: Jones}
  - check: Match case
  - click: Replace All
  - click: OK
  - click: Close in the Replace dialog
  - menu: File > Save

calc-comment:
  - open: soffice
  - click: cell B3
  - menu: Insert > Comment
  - type: Check this
  - press: Escape
  - press: Control+s

qpdfview-to-l3afpad:
  - open: qpdfview
  - click: Next page
  - click: Next page
  - expect: '"Total due: 4879" is shown'
  - open: l3afpad
  - fill: {target: the text area, value: 4879}
  - menu: File > Save

pcmanfm-move:
  - open: pcmanfm
  # Added: its icon view does not tell of a new folder.
  - menu: View > Folder View Mode > Detailed List View
  - menu: File > Create New > Folder
  - type: "Logs\n"
  - click: app.log
  - click: {target: error.log, with: ctrl}
  - menu: Edit > Cut
  - dblclick: Logs
  - menu: Edit > Paste

gimp-scale:
  - open: gimp
  - menu: Image > Scale Image
  - fill: {target: Width, value: 320}
  - press: Tab
  - expect: Height is exactly "240"
  - click: the Scale button
  - menu: File > Export As
  - choose_file: FOLDER/small.png
  - click: the Export button

thunderbird-folder:
  - open: thunderbird
  - rightclick: Local Folders
  - click: New Folder
  - fill: {target: Name, value: Receipts}
  - click: Create Folder

sqlitebrowser-edit:
  - open: DB Browser
  - click: the Browse Data tab
  - fill: {target: price in the row of Nut, value: "0.35"}
  - menu: File > Write Changes

firefox-home-page:
  - open: firefox
  - press: Control+t
  - type: "about:preferences#home\n"
  - select: {target: New windows, value: Custom URLs…}
  - click: Choose a specific site
  - fill: {target: Enter address, value: "https://example.org/start"}
  - click: Add address

thunderbird-draft:
  - open: thunderbird
  - click: New Message
  - fill: {target: the To field, value: ada@example.org}
  - fill: {target: Subject, value: Lunch}
  - fill: {target: Message body, value: Noon suits me}
  - menu: File > Save As > Draft

impress-portrait:
  - open: soffice
  - select: {target: Orientation, value: Portrait}
  # Corrected from Control+s, which LibreOffice ignores in its sidebar, from a person too.
  - menu: File > Save

writer-footer:
  - open: soffice
  - menu: Insert > Header and Footer > Footer > Default Page Style
  - type: Confidential
  - press: Control+s

kolourpaint-rotate:
  - open: kolourpaint
  - menu: Image > Rotate Right
  - click: the Save button

meld-merge:
  - open: meld
  - fill: {target: the second text area, value: "Line 0\nLine 1\nLine 2\nLine 3\nLine 4\nLine 5\nLine 6\nLine 7\nLine 8\nLine 9\nLine 10\nLine 11"}
  - click: the second Save file in this pane button

chromium-do-not-track:
  - open: chromium
  - click: the New Tab button
  - fill: {target: Address and search bar, value: "chrome://settings/cookies"}
  - press: Enter
  # The page may take longer to come than a target is waited for.
  - {click: the Do Not Track toggle, timeout: 15000}
  - click: Confirm

caja-rename:
  - open: caja
  - click: run-v2.sh
  - menu: File > Properties
  - fill: {target: Name, value: run.sh}
  - press: Enter
  - click: the Permissions tab
  - check: Allow executing file as program
  - click: the Close button

zim-page:
  - open: zim
  - menu: File > New Page
  - type: "Groceries\n"
  - type: Milk and eggs
  - menu: File > Save

eom-flip:
  - open: eom
  - menu: Edit > Flip Horizontal
  - menu: Image > Save

gedit-preferences:
  - open: gedit
  - click: the last Menu button
  - click: Preferences
  - click: the Editor tab
  - fill: {target: Tab width, value: 2}
  - check: Insert spaces instead of tabs
  - check: 'check_box[name=/^Autosave/]'
  - fill: {target: minutes, value: 5}
  - click: Close in the Preferences window

ark-delete:
  - open: Ark
  - click: notes.txt
  - click: Remove from Archive
  - click: Delete in the dialog

calc-summary:
  - open: calc
  - menu: Sheet > Insert Sheet at End
  - fill: {target: Name, value: Summary}
  - click: OK
  - fill: {target: cell A1, value: "=SUM(Sheet1.B2:B4)"}
  - menu: File > Save

gwenview-resize:
  - open: Gwenview
  - press: Shift+r
  - fill: {target: the first spin box, value: 200}
  - click: the Resize button
  - press: Control+s

homebank-expense:
  - open: homebank
  - click: the Add button
  - fill: {target: Amount, value: "-12.50"}
  - fill: {target: Memo, value: Lunch}
  - click: Add in the dialog
  - click: Close in the dialog
  - menu: File > Save

pcmanfm-qt-copy:
  - open: pcmanfm-qt
  - click: the plan.txt list item
  - menu: Edit > Copy
  - dblclick: the Backup list item
  - menu: Edit > Paste
  - click: the plan.txt list item
  - menu: Edit > Rename
  - fill: {target: the text area, value: plan-old.txt}
  - press: Enter

thunderbird-signature:
  - open: thunderbird
  - click: the Account Settings button
  - fill: {target: Signature text, value: Sent from my desk}
  - press: Tab

pdfarranger-delete:
  - open: arranger
  # Added: later versions begin with a note.
  - {click: the OK button, optional: true}
  - click: the second list item
  - press: Delete
  - click: Save As
  - choose_file: FOLDER/short.pdf

firefox-bookmark:
  - open: Firefox
  - click: Bookmark this page
  - fill: {target: the Name field, value: Postage}
  - click: the Save button

chromium-to-calc:
  - open: Chromium
  - click: Europe
  - click: Asia
  - expect: [The Parcel of Norway is 27, The Parcel of Nepal is 58]
  - open: Calc
  - fill: {target: B2, value: "27\n58"}
  - click: the Save button

lxterminal-preferences:
  - open: lxterminal
  - menu: Edit > Preferences
  - click: the Display tab
  - fill: {target: Scrollback lines, value: 5000}
  - check: Hide scroll bar
  - click: OK
