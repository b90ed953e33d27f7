package bolt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cgdb/cgdb"
)

const (
	// neo4jVersion is the release that brought Bolt 5.4. Tools choose their syntax by it.
	neo4jVersion = "5.13.0"
	// agent must start with Neo4j/, or version 5 of Python's driver refuses the server.
	agent = "Neo4j/" + neo4jVersion + "-compatible-cgdb"

	defaultDatabase = "neo4j"
	routeSeconds    = 300
)

// target returns the name of the database that a request asks for. An unknown name is refused, since its client
// believes that it has a database to itself.
func (s *Server) target(extra dictionary) (string, error) {
	if other, _ := extra["imp_user"].(string); other != "" {
		return "", refusal(codeForbidden, "cgdb has no users to impersonate")
	}
	name, _ := extra["db"].(string)
	name = cmp.Or(name, defaultDatabase)
	if !strings.EqualFold(name, defaultDatabase) && !strings.EqualFold(name, "cgdb") && !strings.EqualFold(name, s.Database) {
		return "", refusal(codeNoDatabase, "there is no database named %.60q; this server has one, so leave the name out or call it %s",
			name, cmp.Or(s.Database, defaultDatabase))
	}
	return name, nil
}

// route tells a driver with a neo4j:// address that this server plays every role. It gives the address that the driver
// dialled, which is the one that works from where the driver is, and that its certificate check expects.
func (c *connection) route(routing, extra dictionary) (dictionary, error) {
	database, err := c.server.target(extra)
	if extra["db"] == "system" { // drivers verify a password by connecting to it
		database, err = "system", nil
	}
	if err != nil {
		return nil, err
	}
	address, _ := routing["address"].(string)
	addresses := []string{cmp.Or(address, c.wire.socket.LocalAddr().String())}
	var servers []any
	for _, role := range []string{"ROUTE", "READ", "WRITE"} {
		servers = append(servers, dictionary{"role": role, "addresses": addresses})
	}
	return dictionary{"rt": dictionary{"ttl": routeSeconds, "db": database, "servers": servers}}, nil
}

var discoveryProcedures = []cgdb.Procedure{
	{
		Name: "dbms.components", Summary: "Tells Neo4j's tools which release to treat this server as.", Example: "CALL dbms.components()",
		Columns: []cgdb.Column{{Name: "name", Type: cgdb.TypeString}, {Name: "versions", Type: cgdb.TypeList}, {Name: "edition", Type: cgdb.TypeString}},
		Run: func(_ context.Context, call *cgdb.Call) error {
			return call.Yield("Neo4j Kernel", []string{neo4jVersion}, "community")
		},
	},
	{
		Name: "db.ping", Summary: "Shows that the server answers.", Example: "CALL db.ping()",
		Columns: []cgdb.Column{{Name: "success", Type: cgdb.TypeBool}},
		Run:     func(_ context.Context, call *cgdb.Call) error { return call.Yield(true) },
	},
}

// registerDiscovery leaves a procedure that an earlier server, or the program, has registered.
func registerDiscovery(db *cgdb.DB) error {
	present := db.Procedures()
	for _, p := range discoveryProcedures {
		if slices.ContainsFunc(present, func(other cgdb.Procedure) bool { return other.Name == p.Name }) {
			continue
		}
		if err := db.RegisterProcedure(p); err != nil {
			return err
		}
	}
	return nil
}
