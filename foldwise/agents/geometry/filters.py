"""The two coarse roles: which faces are shown, and whether they meet."""

from foldwise.agents.geometry import twins
from foldwise.agents.geometry.evidence import finding_on_sheet
from foldwise.agents.geometry.matches import poses_of, views_of
from foldwise.agents.geometry.parameters import MISMATCH
from foldwise.agents.geometry.poses import Pose
from foldwise.agents.geometry.striking import strike
from foldwise.schema.candidate import REJECT, Finding
from foldwise.schema.case import Case
from foldwise.schema.reason import code_of
from foldwise.schema.scene import Reading


class GeometryTextureFilter:
    def filter_textures(self, case: Case) -> list[Finding]:
        poses = poses_of(case)
        return [
            strike(case, option, poses[option], lambda pose: pose.pairing.strangeness)
            for option in case.remaining
            if poses[option]
        ]


class GeometryTopologyFilter:
    def filter_topology(self, case: Case) -> list[Finding]:
        poses, findings = poses_of(case), []
        for option in case.remaining:
            if poses[option]:
                findings.append(strike(case, option, poses[option], _worst_neighbour))
            elif (net := net_reading(case, option)) and net.flaw and is_sure(net):
                findings.append(finding_on_sheet(option, net.flaw))
            elif (view := unlike_view(case, option)) and view.flaw:
                findings.append(finding_on_sheet(option, view.flaw))
        return findings


def net_reading(case: Case, option: str) -> Reading | None:
    if case.scene and case.scene.compares_nets:
        return twins.own_reading(case.scene, option)
    net = case.scene.net(option) if case.scene else None
    return net.readings[0] if net and net.readings else None


def unlike_view(case: Case, option: str) -> Reading | None:
    """The closest reading of the option's view, if none has the edges of any solid that its net folds into."""
    if case.scene is None or case.scene.compares_nets:
        return None
    nets, views = case.scene.net(option), case.scene.view(option)
    if not (nets and views and nets.readings) or nets.readings[0].misfit >= MISMATCH.poor_reading:
        return None
    own = [view for net in nets.readings for view in views_of(net, views)]
    return min(own, key=lambda view: view.misfit) if own and all(view.flaw for view in own) else None


def is_sure(net: Reading) -> bool:
    """Whether its flaw is the figure's, and not the reader's."""
    return net.misfit < REJECT and code_of(net.flaw) != "partly_read"


def _worst_neighbour(pose: Pose) -> float:
    return max(pose.stretch, pose.worst_identity)
