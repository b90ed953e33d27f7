//go:build unix

package spill

import (
	"os"
	"testing"
)

func TestAFileHasNoName(t *testing.T) {
	for _, create := range []func(string) (*os.File, error){File, createUnlinked} {
		dir := t.TempDir()
		file, err := create(dir)
		if err != nil {
			t.Fatal(err)
		}
		_, err = file.WriteString("kept")
		if names, _ := os.ReadDir(dir); err != nil || len(names) > 0 {
			t.Errorf("got %v, and the files %v", err, names)
		}
		_ = file.Close()
	}
}
