// Command planted writes a graph with planted communities to standard output, as a CSV table of edges, in constant
// memory. Degrees are skewed, and ids and rows are shuffled, so neither gives the communities away. The same options
// give the same bytes. Every node has an edge, no edge is a loop, and a pair may occur more than once.
package main

import (
	"bufio"
	"flag"
	"log"
	"os"
	"strconv"
)

func main() {
	edges := flag.Uint64("edges", 1_000_000, "number of edges")
	nodes := flag.Uint64("nodes", 0, "number of nodes (default: a tenth of the edges)")
	mixing := flag.Float64("mixing", 0.2, "share of the edges that may leave their community")
	seed := flag.Uint64("seed", 1, "random seed")
	text := flag.Bool("text", false, "write ids as text, such as user-2k9x")
	sparse := flag.Bool("sparse", false, "spread ids over 63 bits, rather than counting from 0")
	weights := flag.Bool("weights", false, "add a column of weights from 1 to 9")
	truth := flag.Bool("truth", false, "write each node's community instead of the edges")
	flag.Parse()
	if *nodes == 0 {
		*nodes = *edges / 10
	}
	if *nodes < 2 || *edges < *nodes {
		log.Fatal("planted: a graph needs two nodes or more, and at least as many edges as nodes")
	}
	g := newGraph(*nodes, *edges, *mixing, *seed)
	appendID := func(line []byte, node uint64) []byte {
		id := g.ids.at(node)
		if *sparse {
			id = id * golden << 1 >> 1 // an odd factor keeps ids distinct
		}
		if *text {
			return append(strconv.AppendUint(append(line, "user-"...), id, 36), ',')
		}
		return append(strconv.AppendUint(line, id, 10), ',')
	}
	header, rows := "source,target", *edges
	appendRow := func(line []byte, row uint64) []byte {
		source, target := g.edge(row)
		line = appendID(appendID(line, source), target)
		if *weights {
			line = append(line, byte('1'+mix(row^g.seed)%9), ',')
		}
		return line
	}
	if *truth {
		header, rows = "id,community", *nodes
		appendRow = func(line []byte, node uint64) []byte {
			first, _ := g.community(node)
			return append(strconv.AppendUint(appendID(line, node), first, 10), ',')
		}
	} else if *weights {
		header += ",weight"
	}
	if err := write(header, rows, appendRow); err != nil {
		log.Fatal("planted: ", err)
	}
}

// write prints a table. appendRow ends each of a row's fields with a comma.
func write(header string, rows uint64, appendRow func(line []byte, row uint64) []byte) error {
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	line := []byte(header + ",")
	for row := uint64(0); ; row++ {
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
		if row == rows {
			return out.Flush()
		}
		line = appendRow(line[:0], row)
	}
}
