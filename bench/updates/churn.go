package main

import "github.com/cgdb/cgdb"

// churn gives the share of labels that 100 random edges move, for each of several fresh runs.
func churn(db database) figures {
	in := newInserter(db)
	var shares []float64
	for seed := range 10 {
		db.exec("CALL louvain.write('community', {randomSeed: $seed})", cgdb.Params{"seed": seed})
		in.add(100)
		shares = append(shares, float64(db.recluster().moved)/float64(in.nodes))
	}
	return figures{"shares": shares}
}
