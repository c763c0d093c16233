"""Where the later bounds come from, and how much of each citation was checked. No theorem was read in its paper."""

_ABSTRACT = "title, authors and abstract checked; theorem unchecked"
_DERIVED = f"{_ABSTRACT}; formula derived here"
_CODE = f"{_ABSTRACT}; form checked against Wang and Mao's code"
_SINGLE_CODE = f"{_CODE}, ZiqiaoWangGeothe/ld-single-CMI"
_F_CODE = f"{_CODE}, ZiqiaoWangGeothe/Conditional-f-Information-Bound"

WASSERSTEIN = f"Rodríguez-Gálvez, Bassi, Thobaben and Skoglund 2021, arXiv:2101.09315 ({_DERIVED})"
LAUTUM = (
    f"Aminian, Bu, Wornell and Rodrigues 2022, arXiv:2202.12150 ({_DERIVED}; "
    "that abstract does not name lautum information, but that of arXiv:2101.09315 does)"
)
JENSEN_SHANNON = f"Aminian, Toni and Rodrigues 2020, arXiv:2010.12664 ({_DERIVED})"
CHI_SQUARED = f"after Esposito and Gastpar 2022, arXiv:2202.03956 ({_DERIVED})"
MAXIMAL_LEAKAGE = f"after Esposito, Gastpar and Issa 2021, arXiv:1912.01439 ({_DERIVED})"
LEAVE_ONE_OUT = (
    "Rammal, Achille, Golatkar, Diggavi and Soatto 2022, arXiv:2207.00581; "
    f"see also Haghifam, Moran, Roy and Dziugaite 2022, arXiv:2206.14800 ({_DERIVED})"
)
GIBBS = f"Aminian, Bu, Toni, Rodrigues and Wornell, NeurIPS 2021 ({_DERIVED})"
EVALUATED = f"Hellström and Durisi 2022, arXiv:2210.06422 ({_SINGLE_CODE}, which has predictions in place of losses)"
LOSSES = f"Wang and Mao 2023, arXiv:2302.02432 ({_SINGLE_CODE})"
F_INFORMATION = f"Wang and Mao 2024, arXiv:2410.22887 ({_F_CODE})"
HELLINGER = (
    f"Wang and Mao 2024, arXiv:2410.22887 ({_F_CODE}, "
    "which has the gap on both sides and leaves out empty cells; this solves for the gap and counts them)"
)
