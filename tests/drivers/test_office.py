"""LibreOffice. What happened is read from the file that it saves."""

import re

from support import documents
from support.agent import Driven
from support.waiting import eventually


def saved(app, file, wanted):
    app.do("press_key", key="ctrl+s")
    eventually(lambda: wanted in file.read_text() and "</office:document>" in file.read_text())
    return file.read_text()


def test_calc_shows_filled_cells_and_takes_numbers_text_and_formulas(desktop, agent, tmp_path):
    rows = [["Apples", 3], ["Pears", 4], *([f"Row {n}"] for n in range(3, 5001))]
    file = documents.spreadsheet(tmp_path / "sheet.fods", rows)
    with documents.office(desktop, file):
        app = Driven(agent, "sheet.fods", "cell B2 Value: 4")
        assert "showing A1:" in app.last.line("table")
        assert 20 < len(app.last.lines("cell")) < 50
        assert 'reads "12.5"' in app.set("cell B1", "12.5").text
        assert 'reads "16.5"' in app.do("set_value", element_index="c1", value="=SUM(B1:B2)").text
        app.do("set_value", element_index="A3", value="App")
        app.do("set_value", element_index="D4000", value="Grüße 世界")
        assert app.last.lines("cell A4000 Value: Row 4000")
        app.do("set_value", element_index="A2", value="")
        text = saved(app, file, "Grüße 世界")
    assert 'table:formula="of:=SUM([.B1:.B2])"' in text
    assert re.findall(r"<text:p>(.*?)</", text.partition("<office:body>")[2])[:5] == [
        *("Apples", "12.5", "16.5", "4", "App"),
    ]


def test_writer_shows_the_part_in_view_and_takes_exact_text(desktop, agent, tmp_path):
    file = documents.text_document(tmp_path / "letter.fodt", [f"Line {n}" for n in range(1, 3001)])
    with documents.office(desktop, file):
        app = Driven(agent, "letter.fodt", "text field Value: Line 2")
        assert "Line 200" not in app.last.text
        assert "out of view" in app.last.line("document")
        app.click("text field Value: Line 2")
        app.do("type_text", text=' teh "end" -- 世界')
        text = saved(app, file, "世界")
    assert "Line 2 teh &quot;end&quot; -- 世界" in re.sub(r"</?text:span[^>]*>", "", text)


def test_impress_takes_several_paragraphs_with_bullets(desktop, agent, tmp_path):
    file = documents.presentation(tmp_path / "talk.fodp", ["Agenda"])
    with documents.office(desktop, file):
        app = Driven(agent, "talk.fodp", "text field .*Value: Agenda")
        app.set("text field .*Value: Agenda", "Revenue up\nCosts down")
        app.do("type_text", text="\nHiring paused\nQuestions")
        text = saved(app, file, "Questions")
    lines = re.findall(r"<text:p[^>]*>(.*?)</text:p>", text.partition("<office:body>")[2])
    plain = [re.sub("<[^>]*>", "", line) for line in lines]
    assert plain[:4] == ["Revenue up", "Costs down", "Hiring paused", "Questions"]
