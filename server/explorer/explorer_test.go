package explorer

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// write opens the database as another program would, runs statements, and leaves it open.
func write(t *testing.T, dir string, statements ...string) *cgdb.DB {
	t.Helper()
	db := must(cgdb.Open(dir))
	t.Cleanup(func() { db.Close() })
	for _, statement := range statements {
		must(db.Exec(t.Context(), statement, nil))
	}
	return db
}

// start serves a pair of nodes in one community.
func start(t *testing.T) (s *Server, dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "db")
	write(t, dir, "CREATE (:N {id: 'ann', card: 'secret'})-[:R]->(:N {id: 'bob'})", "CALL components.write('c', {live: true})").Close()
	s = must(Start(t.Context(), dir, Options{}))
	t.Cleanup(func() { s.Close() })
	return s, dir
}

func do(request *http.Request) (status int, header http.Header, body string) {
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))
}

// expect gets a path below the token, and looks for texts in the answer. One that starts with ! must not be there.
func expect(t *testing.T, s *Server, path string, texts ...string) {
	t.Helper()
	_, _, body := do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL()+path, nil)))
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(body, text) == absent {
			t.Errorf("%s gives %.300s; want %s there: %v", path, body, text, !absent)
		}
	}
}

func TestOnlyTheWholeAddressReads(t *testing.T) {
	s, _ := start(t)
	other, _ := start(t)
	if !strings.HasPrefix(s.URL(), "http://127.0.0.1:") || s.token == other.token {
		t.Fatalf("the addresses are %s and %s", s.URL(), other.URL())
	}
	node := s.URL() + "api/node?key=0"
	for _, c := range []struct {
		method, address, host string
		want                  int
	}{
		{http.MethodGet, node, "", http.StatusOK},
		{http.MethodGet, node, "localhost:9000", http.StatusOK},
		{http.MethodGet, node, "localhost.example:" + s.port, http.StatusForbidden},
		{http.MethodGet, strings.Replace(node, s.token, other.token, 1), "", http.StatusForbidden},
		{http.MethodGet, strings.Replace(node, s.token+"/", "", 1), "", http.StatusForbidden},
		{http.MethodGet, strings.Replace(s.URL(), s.token+"/", "", 1), "", http.StatusForbidden},
		{http.MethodPost, node, "", http.StatusMethodNotAllowed},
		{http.MethodGet, s.URL() + "api/start", "", http.StatusNotFound},
		{http.MethodGet, node + "x", "", http.StatusBadRequest},
	} {
		request := must(http.NewRequestWithContext(t.Context(), c.method, c.address, nil))
		request.Host = c.host
		status, header, body := do(request)
		if status != c.want || strings.Contains(body, "secret") != (status == http.StatusOK) || strings.Contains(body, s.token) {
			t.Errorf("%v gives %d %s", c, status, body)
		}
		if header.Get("Cache-Control") != "no-store" || header.Get("Referrer-Policy") != "no-referrer" ||
			!strings.Contains(header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
			t.Errorf("%v has the headers %v", c, header)
		}
	}
}

func TestWritersComeAndGo(t *testing.T) {
	s, dir := start(t)
	const community, join = "api/community?by=c&id=0", "MATCH (n {id: 'ann'}) CREATE (n)-[:R]->(:N)"
	expect(t, s, "api/overview", `"nodes":2`)
	expect(t, s, community, `"size":2`, "!changed")

	db := write(t, dir, join) // it has the database to itself
	expect(t, s, "api/overview", `"nodes":2`)
	expect(t, s, "api/node?key=0", `"neighbours":[1]`, "another program", "!secret")
	db.Close()
	expect(t, s, community, `"size":2`, `"changed":true`)
	expect(t, s, "api/overview", `"nodes":3`, "!changed")

	db = write(t, dir)
	holder := must(server.Start(db, server.Options{}))
	expect(t, s, "api/overview", `"nodes":3`)
	expect(t, s, "api/node?key=0", "secret", "!changed")
	must(db.Exec(t.Context(), join, nil))
	expect(t, s, community, `"size":3`, `"changed":true`)
	expect(t, s, "api/overview", `"nodes":4`)
	expect(t, s, "api/csv?by=c&id=0", "id\nann\nbob\n")
	expect(t, s, "api/csv?by=c&id=9", `{"error":"c has no community 9`)
	holder.Close()
	db.Close()
	expect(t, s, community, `"size":4`)
}
