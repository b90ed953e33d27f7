"""Louvain and Leiden."""

from contests import LARGE, Quality, Race

SUITES = {
    "louvain": Race(algorithm="louvain", peer="networkit", graphs=LARGE, each=3, overall=7),
    "louvain-quality": Quality(algorithm="louvain", peers=["networkit", "igraph"]),
    "leiden": Race(algorithm="leiden", peer="networkit", graphs=LARGE, each=3, overall=8),
    "leiden-quality": Quality(algorithm="leiden", peers=["networkit", "igraph"]),
}
