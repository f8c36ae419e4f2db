"""Tells which kinds of element may be drawn in a region that was read from pixels, and be missed.

Sight finds an element by its words. So it can show that none has a certain label, and not that
there is none of a kind.
"""

from deskhand.judge.local.evaluation.cuts import POPUPS
from deskhand.judge.local.evaluation.searching import Region
from deskhand.judge.local.nouns import MESSAGES, PROBLEMS, Noun
from deskhand.tree.nodes import State
from deskhand.tree.roles import CELLS, CONTROLS, ROWS, Role
from deskhand.tree.text import mention

_LABELLED = (CONTROLS | ROWS | CELLS | MESSAGES | {Role.HEADING}) - {Role.SLIDER}


def why_missed(noun: Noun, where: Region, *, has_label: bool) -> str:
    """Why there may be such an element though none was read. Empty if there may not.

    With `has_label` it bears certain words, which are drawn nowhere in the region.
    """
    nodes = [entry.node for entry in where.entries]
    if noun.means & POPUPS:
        # Anywhere else, a dialog or a menu is a window, and every window is listed.
        piece = next((node for node in nodes if State.ONE_PIECE in node.states), None)
        return f"{mention(piece)} may draw one inside itself" if piece and not has_label else ""
    is_words = noun.means & PROBLEMS or (has_label and noun.means & _LABELLED)
    is_a_record = where.is_records and noun.means & ROWS
    if is_words or is_a_record or not any(n.states & {State.SEEN, State.READ} for n in nodes):
        return ""
    return "pixels do not show what kind each thing is; quote its words if it has any"
