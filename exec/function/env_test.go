package function

import (
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
)

func TestEveryKindWithContentsIsMeasured(t *testing.T) {
	for _, v := range valuetest.All(value.Kind.HasContents) {
		if bytes, err := new(Env).Admit(v); bytes == 0 || err != nil {
			t.Errorf("%v takes %d bytes: %v", v, bytes, err)
		}
	}
}
