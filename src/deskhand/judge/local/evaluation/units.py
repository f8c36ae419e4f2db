"""The units in which apps and people write amounts."""

import itertools
import re
from decimal import Decimal
from typing import NamedTuple

# Each line is a measure. Each of its units has its size, then the ways to write it.
_TABLE = """
number: 1000 k thousand; 1e6 million mio; 1e9 bn billion
$: 1 $ usd dollar us$
€: 1 € eur euro
£: 1 £ gbp pound
%: 1 % percent
bytes: 1 b byte; 1e3 kb kilobyte; 1e6 mb megabyte; 1e9 gb gigabyte; 1e12 tb terabyte;\
 1024 kib; 1048576 mib; 1073741824 gib; 1099511627776 tib
length: 1 mm millimeter millimetre; 10 cm centimeter centimetre; 1e3 m meter metre;\
 1e6 km kilometer kilometre; 25.4 in inch inches "
mass: 1 g gram; 1e3 kg kilogram kilo
time: 1 ms millisecond; 1e3 s sec second; 6e4 min minute; 36e5 h hr hour; 864e5 d day
angle: 1 ° deg degree °c °f
pixels: 1 px pixel
points: 1 pt point
pieces: 1 piece pc unit
characters: 1 character char space column
"""
_SYMBOL = re.compile(r"\d ?([A-Za-z]{2,4})\b")
_SCALE = re.compile(r"° ?([cf])\b")
_IN_TITLE = re.compile(r"[(\[]([^\d\s()\[\]]{1,12})[)\]]|(?:, | in )([^\d\s:]{1,3}):?$")


class Unit(NamedTuple):
    measure: str
    """What it measures. Empty for a bare number, and the unit's own word if that is not known."""
    size: Decimal = Decimal(1)
    is_known: bool = True


def _read_table() -> dict[str, Unit]:
    units = {"": Unit("")}
    for line in _TABLE.strip().splitlines():
        measure, _, rest = line.partition(": ")
        for size, *words in map(str.split, rest.split(";")):
            unit = Unit("" if measure == "number" else measure, Decimal(size))
            units.update(dict.fromkeys(words, unit))
    return units


_UNITS = _read_table()


def unit_of(word: str) -> Unit:
    """The unit that a word in lower case stands for."""
    singular = word.removesuffix("s")
    return _UNITS.get(word) or _UNITS.get(singular) or Unit(singular, is_known=False)


def differ_in_writing(shown: str, claimed: str) -> bool:
    """Whether two texts have units that the table does not tell apart: Mb and MB, or °C and °F.

    A claim's unit that is all in lower case may be either of Mb and MB.
    """
    scales = [set(_SCALE.findall(text.casefold())) for text in (shown, claimed)]
    if all(scales) and scales[0].isdisjoint(scales[1]):
        return True
    for one, other in itertools.product(_SYMBOL.findall(shown), _SYMBOL.findall(claimed)):
        if one.lower() == other.lower() and not other.islower():
            is_prefix = one[0] != other[0] and one[0] in "mM"
            if is_prefix or (one[1] != other[1] and one[1] in "bB"):
                return True
    return False


def units_in(title: str) -> set[Unit]:
    """The units that a field's or a column's title gives, as "Weight (kg)" and "Size in MB" do."""
    found = (unit_of("".join(parts)) for parts in _IN_TITLE.findall(title.casefold()))
    last = (unit_of(word) for word in title.casefold().rstrip(":").split()[-1:])
    return {unit for unit in (*found, *(u for u in last if u.is_known)) if unit.measure}
