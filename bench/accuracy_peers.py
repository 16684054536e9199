"""The peers of the accuracy benchmark, each with one setting and one seed."""

import random

import evoc
import genieclust
import igraph
import leidenalg
import numpy as np
import sets
import umap
from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.preprocessing import StandardScaler, normalize


def run_kmeans(points: np.ndarray, cluster_count: int) -> np.ndarray:
    return KMeans(cluster_count, n_init=10, random_state=0).fit_predict(points)


def run_spectral(points: np.ndarray, cluster_count: int) -> np.ndarray:
    return SpectralClustering(cluster_count, affinity="nearest_neighbors", n_neighbors=10, random_state=0).fit_predict(
        points
    )


def run_umap_kmeans(points: np.ndarray, cluster_count: int) -> np.ndarray:
    return run_kmeans(umap.UMAP(n_components=10, min_dist=0, random_state=0).fit_transform(points), cluster_count)


def run_evoc_without_noise(points: np.ndarray, cluster_count: int) -> np.ndarray:
    """What EVoC calls noise takes the cluster of the nearest point that has one."""
    clusters = evoc.EVoC(approx_n_clusters=cluster_count, random_state=0).fit_predict(points.astype(np.float32))
    is_clustered = clusters >= 0
    return (
        KNeighborsClassifier(1).fit(points[is_clustered], clusters[is_clustered]).predict(points)
        if is_clustered.any()
        else clusters
    )


def run_leiden(points: np.ndarray) -> np.ndarray:
    """By modularity, on the unweighted graph of 15 neighbours."""
    graph = igraph.Graph(len(points), list(zip(*kneighbors_graph(points, 15).nonzero(), strict=True))).simplify()
    return np.array(leidenalg.find_partition(graph, leidenalg.ModularityVertexPartition, seed=0).membership)


def run_regularised_spectral(graph: igraph.Graph, cluster_count: int) -> np.ndarray:
    """Qin and Rohe's method, with the mean degree added to every degree."""
    adjacency = np.array(graph.get_adjacency().data, dtype=float)
    roots = np.sqrt(adjacency.sum(axis=1) + adjacency.sum(axis=1).mean())
    return run_kmeans(
        normalize(np.linalg.eigh(adjacency / np.outer(roots, roots))[1][:, -cluster_count:]), cluster_count
    )


def run_peers(data: sets.LabelledSet) -> dict[str, np.ndarray]:
    """Every peer's clusters. HDBSCAN, Leiden and Infomap are not given the count."""
    cluster_count = data.class_count
    if data.is_graph:
        graph = igraph.Graph(len(data.labels), data.values.tolist())
        random.seed(0)
        return {
            "Spectral": run_regularised_spectral(graph, cluster_count),
            "Leiden": np.array(graph.community_leiden("modularity", n_iterations=-1).membership),
            "Infomap": np.array(graph.community_infomap().membership),
        }
    points = StandardScaler().fit_transform(data.values) if data.scale == "standard" else data.values
    results = {
        "k-means": run_kmeans(points, cluster_count),
        "Ward": AgglomerativeClustering(cluster_count).fit_predict(points),
        "Spectral": run_spectral(points, cluster_count),
        "Genie": genieclust.Genie(cluster_count).fit_predict(points),
        "UMAP + k-means": run_umap_kmeans(points, cluster_count),
        "HDBSCAN": HDBSCAN(copy=True).fit_predict(points),
        "Leiden": run_leiden(points),
    }
    return results | ({"EVoC": run_evoc_without_noise(points, cluster_count)} if data.group == "images" else {})
