package explorer

import (
	"bytes"
	"cmp"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/view"
)

const htmlType, jsonType = "text/html; charset=utf-8", "application/json"

// noFraming is the part of a policy that a page cannot set for itself.
const noFraming = "frame-ancestors 'none'"

// safeHeaders keep the token out of referrers, and the data out of caches and other sites' pages.
var safeHeaders = map[string]string{
	"Cache-Control":                "no-store",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Content-Security-Policy":      "default-src 'none'; " + noFraming,
}

// answerTypes has the paths below the token that are questions.
var answerTypes = map[string]string{
	"api/overview": jsonType, "api/scene": jsonType, "api/community": jsonType, "api/node": jsonType, "api/rows": jsonType,
	"api/search": jsonType, "api/csv": "text/csv; charset=utf-8", "flow": htmlType,
}

// serve takes the token from the path. A cookie would also go to every other server on this machine.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	for name, value := range safeHeaders {
		w.Header().Set(name, value)
	}
	token, path, hasPath := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case !isLoopback(r.Host):
		http.Error(w, "This server answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Open the whole address that cgdb explore printed. It is new each time.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "This server only reads.", http.StatusMethodNotAllowed)
	case !hasPath:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	case path == "":
		page, policy := view.ServedPage(cmp.Or(s.db.options.Draw.Title, "Communities"))
		w.Header().Set("Content-Security-Policy", policy+"; "+noFraming)
		send(w, http.StatusOK, htmlType, page)
	case answerTypes[path] == "":
		http.NotFound(w, r)
	default:
		s.answer(w, r, path)
	}
}

// isLoopback refuses the name of another site that has been pointed at this machine. Any port will do, as a tunnel may have its own.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == loopback || name == "::1" || strings.EqualFold(name, "localhost")
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, path string) {
	q := cgdb.Question{Name: strings.TrimPrefix(path, "api/"), Params: map[string]string{}}
	for name, values := range r.URL.Query() {
		q.Params[name] = values[0]
	}
	var answer bytes.Buffer // whole, so that a slow browser holds up nothing
	err := s.db.ask(r.Context(), q, &answer)
	switch {
	case err == nil:
		if answerTypes[path] == htmlType { // it has the rest of its policy within it
			w.Header().Set("Content-Security-Policy", noFraming)
		}
		send(w, http.StatusOK, answerTypes[path], answer.Bytes())
	case answerTypes[path] == htmlType:
		http.Error(w, err.Error(), statusOf(err))
	default:
		text, _ := json.Marshal(map[string]string{"error": err.Error()}) // a map of strings always has a spelling
		send(w, statusOf(err), jsonType, text)
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, cgdb.ErrArgument):
		return http.StatusBadRequest
	case errors.Is(err, cgdb.ErrLocked):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // the browser may have gone
}
