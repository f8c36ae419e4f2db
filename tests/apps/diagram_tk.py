"""A word in a diagram, where it is hard to read. Usage: `diagram_tk.py KIND WORD SEED`."""

import random
import socket
import sys
import tkinter as tk

kind, word, seed = sys.argv[1:]
chance, root = random.Random(seed), tk.Tk(className="diagram")
root.client(socket.gethostname())
canvas = tk.Canvas(root, width=420, height=300, background=chance.choice(["white", "#eeeeee"]))
canvas.create_text(20, 20, text="Diagram", anchor="w")
x, y, angle, pixels = 210, 140, 0, chance.randint(11, 18)
across, down = len(word) * pixels // 3 + chance.randint(10, 30), chance.randint(pixels + 2, 45)
pen = {"fill": chance.choice(["", "#ddeeff", "#ffcc88"]), "width": chance.randint(1, 3)}
match kind:
    case "oval":
        canvas.create_oval(x - across, y - down, x + across, y + down, **pen)
        canvas.create_line(x + across, y, x + across + 90, y, arrow="last")
    case "circle":
        canvas.create_oval(x - across, y - across, x + across, y + across, **pen)
    case "diamond":
        corners = x - across * 1.4, y, x, y - down * 1.2, x + across * 1.4, y, x, y + down * 1.2
        canvas.create_polygon(*corners, outline="black", **pen)
    case "crossed":
        rise, colour = chance.randint(0, 50), chance.choice(["black", "red", "grey"])
        canvas.create_line(x - 90, y - rise, x + 90, y + rise, fill=colour, width=pen["width"])
    case "grid":
        for place in range(-90, 91, chance.choice([12, 20, 30])):
            canvas.create_line(x + place, y - 90, x + place, y + 90, fill="#bbbbbb")
            canvas.create_line(x - 90, y + place, x + 90, y + place, fill="#bbbbbb")
    case "bar":
        canvas.create_rectangle(x - 90, y - 12, x + 90, y + 12)
        canvas.create_rectangle(x - 90, y - 12, x + chance.randint(-15, 15), y + 12, fill="#66aa66")
    case "turned":
        angle = chance.choice([30, 45, 90, 270])
    case "large":
        pixels = chance.randint(40, 90)
canvas.create_text(x, y, text=word, font=("DejaVu Sans", -pixels), angle=angle)
canvas.pack()
root.mainloop()
