"""Boards for the variants that python-chess has classes for. `Board(variant=NAME)` plays any."""

from ._native import Board, load_variants, variant_names

load = load_variants
names = variant_names


class AntichessBoard(Board):
    uci_variant = "antichess"


class AtomicBoard(Board):
    uci_variant = "atomic"


class CrazyhouseBoard(Board):
    uci_variant = "crazyhouse"


class GiveawayBoard(Board):
    uci_variant = "giveaway"


class HordeBoard(Board):
    uci_variant = "horde"


class KingOfTheHillBoard(Board):
    uci_variant = "kingofthehill"


class RacingKingsBoard(Board):
    uci_variant = "racingkings"


class ThreeCheckBoard(Board):
    uci_variant = "3check"
