"""A stand-in model that answers from the geometry engine, with a set error rate.

It knows only what arrives on the wire, so a wrong picture, label or question in a prompt gives a wrong answer.
"""

import json
import re
from random import Random

from foldwise.agents import resolving
from foldwise.agents.decision import decide
from foldwise.graph.findings import record
from foldwise.graph.intake import admit
from foldwise.prompts.templates import question_text, valid_questions
from foldwise.schema.candidate import Candidate
from foldwise.schema.case import Case, Pictures
from foldwise.schema.clue import Clues
from foldwise.tools.questions import parse_question

_STAGES = {"texture_filter": "filter_textures", "topology_filter": "filter_topology", "confirmer": "confirm"}


def json_after(words, text):
    return json.JSONDecoder().raw_decode(text.partition(words)[2].lstrip())[0]


class Oracle:
    """`questions` caps each checklist, to force further rounds."""

    def __init__(self, error_rate=0.0, seed=0, questions=None):
        self.error_rate, self.random, self.questions = error_rate, Random(seed), questions

    def __call__(self, request):
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", request.schema).lower()
        return getattr(self, name)(request)

    def _case(self, request, *filters):
        captions = re.findall(r"^(?:The (puzzle page|reference figure)|Option (\w+)):$", request.text, re.M)
        sample = {"options": {}}
        for (figure, label), image in zip(captions, request.images, strict=False):
            key = label or {"puzzle page": "image", "reference figure": "reference"}[figure]
            (sample["options"] if label else sample)[key] = image
        if "reference" in sample and not sample["options"]:
            sample = {"image": sample["reference"]}
        self._held = admit(sample)
        case = Case(pictures=Pictures(**self._held))
        if "as JSON:" in request.text:
            puzzle = json_after("as JSON:", request.text)
            case.goal = parse_question(puzzle["question"], puzzle.get("choices", {}))
        case.scene = resolving.geometric("reader").read(case)
        case.candidates = {label: Candidate() for label in case.scene.options}
        case.topology = resolving.geometric("topology").infer_topology(case)
        for role in filters:
            record(
                case, getattr(resolving.geometric(role), _STAGES[role])(case), _STAGES[role], "geometry", proves=True
            )
        return case

    def _word(self, candidate):
        wrong = (candidate.status == "refuted") != (self.random.random() < self.error_rate)
        result = "mismatch" if wrong else "match"
        return {"evidence": candidate.evidence, "net_faces": candidate.faces, "result": result}

    def _checks(self, request, *filters):
        case, options = self._case(request, *filters), json_after("or options", request.text)
        return {"checks": [{"option": f"Option {k}", **self._word(case.candidates[k])} for k in options]}

    def option_list(self, request):
        return {"labels": list(self._case(request).candidates)}

    def net_query(self, request):
        topology = next(iter(self._case(request).topology.values()))
        return {"solid": topology.solid, "face_count": len(topology.faces), "layout": "A row of faces with flaps."}

    def folded_nets(self, request):
        nets = [{"figure": label, **net.model_dump()} for label, net in self._case(request).topology.items()]
        return {
            "nets": [net | {"faces": [{"number": k, "pattern": v} for k, v in net["faces"].items()]} for net in nets]
        }

    def texture_checks(self, request):
        return self._checks(request, "texture_filter")

    def topology_checks(self, request):
        return self._checks(request, "texture_filter", "topology_filter")

    def pattern_checks(self, request):
        return self._checks(request, "confirmer")

    def seen_clues(self, request):
        clues = resolving.geometric("clue_analyst").analyze_clues(self._case(request)).model_dump()
        for face in (face for faces in clues["options"].values() for face in faces):
            face["edges"] = [{"neighbour": name, "relation": text} for name, text in face["edges"].items()]
        return clues | {"options": [{"option": label, "faces": faces} for label, faces in clues["options"].items()]}

    def checklist(self, request):
        if request.images:
            clues = resolving.geometric("clue_analyst").analyze_clues(self._case(request))
        else:
            clues = Clues(**json_after("seen on the options:", request.text))
        candidates = dict.fromkeys(json_after("remaining options are", request.text), {})
        case = Case(clues=clues, candidates=candidates, asked=json_after("be repeated:", request.text))
        if self.questions:  # Start with the option that was asked about least.
            order = sorted(candidates, key=lambda label: sum(q.option == label for q in case.asked))
            case.candidates = {label: Candidate() for label in order}
        questions = resolving.geometric("checklist_writer").write_checklist(case)
        return {"questions": [question.model_dump() for question in questions[: self.questions]]}

    def answers(self, request):
        case = self._case(request, "texture_filter", "topology_filter")
        clues = resolving.geometric("clue_analyst").analyze_clues(case)
        known, answers = {question_text(question): question for question in valid_questions(clues)}, []
        for number, option, text in re.findall(r"^(\d+)\. \[(\w+)\] (.*)$", request.text, re.M):
            if text in known:
                record(case, resolving.geometric("verifier").verify(case, [known[text]]), "verify", "geometry")
            answers.append({"question": int(number), **self._word(case.candidates[option])})
        return {"answers": answers}

    def conclusion(self, request):
        if request.images:
            return {"rationale": "I looked again.", "answer": decide(self._case(request, "confirmer")).answer}
        return {"rationale": "The stages agree.", "answer": json_after("lead to the answer", request.text)}
