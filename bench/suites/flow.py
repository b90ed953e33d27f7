"""Infomap, label propagation and components."""

from contests import LARGE, Quality, Race

SUITES = {
    "infomap": Race(algorithm="infomap", peer="infomap", graphs=["pgp", "com-dblp", "lfr-100k"], each=2),
    "infomap-igraph": Race(algorithm="infomap", peer="igraph", graphs=["pgp", "lfr-10k"], each=2),
    "infomap-quality": Quality(algorithm="infomap", peers=["infomap", "igraph"], measure="codelength", excess=0.003,
                               graphs=["karate", "lesmis", "football", "polblogs", "power", "pgp", "facebook_combined", "lfr-10k"]),
    "labelPropagation": Race(algorithm="labelPropagation", peer="networkit", each=2,
                             graphs=["football", "pgp", "facebook_combined", "email-Enron", *LARGE]),
    "labelPropagation-quality": Quality(algorithm="labelPropagation", peers=["igraph"], measure="nmi", tolerance=0,
                                        graphs=["football", "polbooks", "polblogs", "lfr-10k", "lfr-100k"]),
    "components": Race(algorithm="components", peer="networkit", graphs=["football", "pgp", "email-Enron", *LARGE], each=2),
}
