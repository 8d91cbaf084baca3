"""What the choices say, in words or in small pictures."""

from foldwise.agents.faces.named.answers import Outcome, pair_name
from foldwise.agents.faces.named.asks import Ask
from foldwise.agents.faces.named.names import Faces, inscriptions_of, meant, title
from foldwise.agents.faces.named.wording import choice_names, look_of, place_of
from foldwise.agents.values import decided
from foldwise.schema.candidate import ACCEPT, REJECT, Finding
from foldwise.schema.reason import Reason
from foldwise.schema.scene import Figure, Scene
from foldwise.schema.value import number_in
from foldwise.tools.vision import store
from foldwise.tools.vision.matching.inscriptions.likeness import distance, read_option
from foldwise.tools.vision.matching.inscriptions.parameters import OPTIONS


def spelt(text: str, faces: Faces, ask: Ask, outcome: Outcome) -> list[str] | None:
    """A choice's values as the answer writes them."""
    names = choice_names(text)
    if ask.kind == "where":
        places = [place_of(name) for name in names]
        return list(filter(None, places)) if all(places) else None
    if ask.kind in ("expression", "value_of") and all("=" in name for name in names):
        stated = {name.partition("=")[0].strip(): name.partition("=")[2].strip() for name in names}
        names = [stated.get(term, "") for term in ask.faces] if len(stated) == len(ask.faces) else []
    if not outcome.faces and ask.kind != "which_pair":
        return names if names and all(number_in(name) is not None for name in names) else None
    if ask.kind == "which_pair" and len(names) == 1:
        names = names[0].split("-")
    values = [_face_named(name, faces, ask) for name in names]
    if not values or not all(values):
        return None
    return [pair_name(values)] if ask.kind == "which_pair" else values


def _face_named(name: str, faces: Faces, ask: Ask) -> str:
    """Empty unless it is plainly one face's name, or plainly none's."""
    colours = {letter: colour for colour, letter in ask.legend.items()}
    if ask.wants == "colour" and not any(face.sort in ("word", "chinese") for face in faces.values()):
        return colours.get(name) or look_of(name) or (name if len(name) == 1 else "")
    titles = {str(title(face, faces)) for face in meant(name, faces, ask)}
    # Choices are compared in lower case, so a and A must not both be there.
    twins = {str(title(face, faces)) for face in faces if faces[face].name.casefold() == name}
    if titles:
        return titles.pop() if len(titles) == 1 and len(twins) < 2 else ""
    return look_of(name) or (name if len(name) == 1 or number_in(name) is not None else "")


def judge_pictures(scene: Scene, net: Figure, outcome: Outcome, faces: Faces) -> list[Finding]:
    """Each option shows the face that it is most like, if it is like any."""
    shown = dict(zip((patch.face for patch in net.readings[0].patches), inscriptions_of(net), strict=True))
    findings = []
    for label, option in scene.options.items():
        seen = read_option(store.get(option.picture).pixels, option.box)
        apart = {face: min(distance(each, shown[face]) for each in seen) for face in shown}
        right = min((apart[face] for face in outcome.faces), default=1.0)
        other, nearest = min(((far, face) for face, far in apart.items() if face not in outcome.faces), default=(1, 0))
        if right < OPTIONS.alike and right + OPTIONS.lead < other:
            evidence = Reason("faces_option_shows", face=title(min(outcome.faces, key=apart.__getitem__), faces))
            findings.append(decided(label, True, evidence))
        elif other < OPTIONS.alike and other + OPTIONS.lead < right:
            evidence = Reason("faces_option_other", face=title(nearest, faces))
            findings.append(decided(label, False, evidence))
        elif right > OPTIONS.unlike:
            findings.append(decided(label, False, Reason("faces_option_foreign")))
        else:
            cost = ACCEPT + (REJECT - ACCEPT) * (0.1 + 0.8 * right / OPTIONS.unlike)
            findings.append(Finding(option=label, status="open", cost=cost, evidence=Reason("faces_option_unsure")))
    return findings
