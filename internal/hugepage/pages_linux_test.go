package hugepage

import (
	"os"
	"regexp"
	"runtime"
	"testing"
)

func TestALibraryLeavesNoAdvice(t *testing.T) {
	made, reserved := Make[uint32](3<<20), Reserve[uint32](3<<20)
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	if flags := regexp.MustCompile(`VmFlags:.* hg\b`).Find(maps); flags != nil || len(made) != 3<<20 || len(reserved) != 3<<20 {
		t.Errorf("got %d and %d elements, and a mapping with %q", len(made), len(reserved), flags)
	}
	runtime.KeepAlive(made)
}
