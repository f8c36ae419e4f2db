"""The five numbers that shape a glide."""

from dataclasses import asdict, dataclass

from deskhand.errors import BadArgument


@dataclass(frozen=True)
class Parameters:
    """Each runs from 0 to 1."""

    start_handle: float = 0.29
    """How long the cursor holds the direction in which it sets off."""
    end_handle: float = 0.08
    """How early it lines up with the direction in which it arrives."""
    arc_height: float = 0.06
    """How far the path bows out from the straight line."""
    arc_flow: float = 0.64
    """Where it bows most: near the start at 0, near the end at 1."""
    spring: float = 0.5
    """How slowly the cursor travels."""

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= 1:
                raise BadArgument(f"The cursor's {name} is {value}. Use a number from 0 to 1.")
