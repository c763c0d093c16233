"""`w \\in \\mathcal{W}` says nothing only if that set can be the whole space of a function's argument."""

from collections.abc import Sequence

from symbolic.language.syntax.phrases import Phrase

UNKNOWN_SET = "this set is not known; type the condition that defines it, or leave it out for all values"
_BINDERS = ("sup", "inf", "forall", "exists")


def check_spaces(spaces: Sequence[tuple[str, Phrase]], formulas: Sequence[Phrase]) -> None:
    """`spaces` has each set, and the name that is said to be in it.

    Such a name may only go into functions, in places that take nothing but names, and none from another set.
    """
    if not spaces:
        return
    slots: dict[tuple[str, int], list[Phrase]] = {}
    others: set[str] = set()
    for phrase in (part for formula in formulas for part in formula.walk()):
        head = next((part for part in phrase.walk() if part.op == "name"), phrase) if phrase.op == "apply" else None
        for k, part in enumerate(phrase.parts):
            if head and k:
                slots.setdefault((head.value, k), []).append(part)
            elif part.op == "name" and not head and not (phrase.value in _BINDERS and k == 1):
                others.update(
                    [] if phrase.op in (*_BINDERS, "~") or phrase.value in ("I", "H", "indep", "law") else [part.value]
                )
    sets = {name.value: {space for space, other in spaces if other == name} for _, name in spaces}
    for space, name in spaces:
        shared = [each for arguments in slots.values() if name in arguments for each in arguments]
        functions = {function for (function, _), arguments in slots.items() if name in arguments}
        points = all(each.op in ("name", "index") and each.value not in others for each in shared)
        if (
            not shared
            or not points
            or functions & others
            or any(sets.get(each.value, {space}) != {space} for each in shared)
        ):
            name.refuse(UNKNOWN_SET)
