"""The map: PCA, then t-SNE."""

import numpy as np
from numpy.typing import NDArray

PLACE = np.dtype([("id", "<i8"), ("x", "<f4"), ("y", "<f4")])
ANCHORS = 5


def unpacked(places: bytes) -> NDArray[np.void]:
    return np.frombuffer(places, PLACE)


def lay_out(ids: NDArray[np.int64], vectors: NDArray[np.float32]) -> bytes:
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    places = np.zeros(len(ids), PLACE)
    places["id"] = ids
    if np.ptp(vectors, axis=0).any():  # t-SNE divides by the spread.
        points = PCA(min(50, *vectors.shape), random_state=0).fit_transform(vectors)
        if len(ids) > 5:
            points = TSNE(perplexity=min(30, (len(ids) - 1) / 3), max_iter=500, random_state=0).fit_transform(points)
        places["x"], places["y"] = points[:, :2].T
    return places.tobytes()


def place(places: bytes, ids: NDArray[np.int64], similarities: NDArray[np.float32]) -> tuple[float, float] | None:
    """Place a new text among its nearest mapped quotes, without refitting the map.

    `similarities` are to the quotes with the sorted `ids`.
    """
    mapped = unpacked(places)
    rows = np.searchsorted(ids, mapped["id"]).clip(max=len(ids) - 1)
    shared = ids[rows] == mapped["id"]
    if not shared.any():
        return None
    distances = (1 - similarities[rows[shared]].astype(float)).clip(1e-9)
    near = np.argsort(distances)[:ANCHORS]
    anchors, weights = mapped[shared][near], distances[near] ** -6
    return float(np.average(anchors["x"], weights=weights)), float(np.average(anchors["y"], weights=weights))
