package neo4j

import "slices"

// Field is the advice for some options or columns.
type Field struct {
	Names  string // separated by spaces
	Ours   string // the field that a procedure must have for the advice to hold; may be empty
	Advice string
}

// Options holds the options of GDS's algorithms.
var Options = []Field{
	{"writeProperty mutateProperty", "overwrite", "there is no graph name, and the first argument names what to write, as in CALL louvain.write('community')"},
	{"writeProperty mutateProperty", "", "the write form stores a result, and its first argument is the property, as in CALL louvain.write('community')"},
	{"relationshipWeightProperty weightProperty relationshipProperties", "weight", "write weight, as in {weight: 'amount'}"},
	{"nodeProjection", "nodeLabels", "write nodeLabels, as in {nodeLabels: ['Person']}"},
	{"relationshipProjection", "relationshipTypes", "write relationshipTypes, as in {relationshipTypes: ['KNOWS']}"},
	{"orientation undirectedRelationshipTypes direction", "directed", "directions are ignored unless you pass {directed: true}"},
	{"gamma", "resolution", "write resolution, as in {resolution: 2}"},
	{"readConcurrency writeConcurrency", "concurrency", "write concurrency, as in {concurrency: 2}"},
	{"includeIntermediateCommunities", "", "a stored clustering keeps its levels: leave it out, write the labels, and CALL community.hierarchy('community')"},
	{"minCommunitySize minComponentSize", "", "leave it out, write the labels, and CALL community.list('community') YIELD community, size WHERE size >= 3 RETURN *"},
	{"maxLevels maxIterations tolerance theta", "", "leave it out: the algorithm decides when to stop"},
	{"samplingSize", "samples", "write samples, as in {samples: 100}"},
	{"samplingSeed", "randomSeed", "write randomSeed, as in {randomSeed: 1}"},
	{"scaler", "", "leave it out, and divide the scores in the statement"},
	{"consecutiveIds jobId logProgress sudo", "", "leave it out"},
}

// Columns holds the columns of GDS's algorithms.
var Columns = []Field{
	{"nodeId", "node", "yield node, which is the node itself and needs no gds.util.asNode()"},
	{"communityId componentId setId coreValue", "community", "yield community"},
	{"communityId communityIds", "communities", "yield communities"},
	{"componentCount setCount", "communityCount", "yield communityCount"},
	{"modularities", "modularity", "yield modularity"},
	{"nodePropertiesWritten", "nodeCount", "yield nodeCount"},
	{"preProcessingMillis createMillis", "loadMillis", "yield loadMillis"},
	{"mutateMillis", "writeMillis", "yield writeMillis"},
	{"ranLevels ranIterations didConverge", "details", "yield details, a map of the algorithm's own figures"},
	{"communityDistribution componentDistribution", "communityCount", "write the labels, and CALL community.quality('community') YIELD sizes"},
	{"centralityDistribution", "mean", "yield min, mean and max"},
	{"intermediateCommunityIds", "community", "write the labels, and CALL community.cut('community', {level: 0})"},
}

// ForField returns the advice in a table for a name that a procedure lacks, given the names that it has, or "".
func ForField(table []Field, name string, known []string) string {
	for _, field := range table {
		if listed(field.Names, name) && (field.Ours == "" || slices.Contains(known, field.Ours)) {
			return field.Advice
		}
	}
	return ""
}
