package server_test

import (
	"log/slog"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
)

func TestTheManualsSnippetsRun(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := sharingSnippet(); err != nil {
		t.Fatal(err)
	}
	db, err := cgdb.OpenTemporary()
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const password = "a long random one"
	shared, err := server.Start(db, server.Options{Bolt: &server.Bolt{Address: "127.0.0.1:0", Password: password}})
	if err != nil || shared.BoltAddress() == "" {
		t.Fatal(err)
	}
	defer shared.Close()
}

func sharingSnippet() error {
	db, err := cgdb.Open("bank.db")
	if err != nil {
		return err
	}
	defer db.Close()
	shared, err := server.Start(db, server.Options{Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer shared.Close()
	return nil
}
