"""A verifier that compares two crops of a face, spot by spot: by their pixels, or with a pretrained encoder."""

import numpy as np

import foldwise
from foldwise.schema.candidate import Finding


class Pixels:
    limit = 0.4

    def features(self, crop):
        """A vector for each spot. Dividing by the lightest colour takes out the shading of a view."""
        pixels = np.asarray(crop.resize((16, 16)), float)
        return pixels / max(pixels.max(), 128)

    def verify(self, case, checklist):
        findings = []
        for question in checklist:
            view, net = map(self.features, foldwise.crops(case, question, size=112))
            gap = np.sort(np.linalg.norm(view - net, axis=-1)[1:-1, 1:-1].ravel())[-8:].mean()  # Within the outline.
            status = "refuted" if gap > self.limit else "confirmed"
            findings.append(Finding(option=question.option, status=status, evidence=f"The crops are {gap:.3f} apart."))
        return findings


class Encoder(Pixels):
    """Needs torch and transformers, and downloads 88 MB once."""

    limit = 0.65

    def __init__(self, name="facebook/dinov2-small"):
        from transformers import AutoModel

        self.model = AutoModel.from_pretrained(name).requires_grad_(False)

    def features(self, crop):
        import torch

        pixels = (np.asarray(crop) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        patches = self.model(torch.tensor(pixels).float().permute(2, 0, 1)[None]).last_hidden_state[0, 1:]
        return torch.nn.functional.normalize(patches).reshape(8, 8, -1).numpy()
