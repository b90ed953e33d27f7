package bolt

import (
	"strings"
	"testing"
	"time"
)

func TestALargeMessageNeedsRoomInTheBudget(t *testing.T) {
	f := listen(t)
	budget, c := f.DB.MemoryBudget(), f.loggedOn(t, password)
	large := dictionary{"text": strings.Repeat("x", 900_000)}
	send := func() *client { return c.say(tagRun, "RETURN size($text)", large, dictionary{}) }

	other := budget.Start(0)
	defer other.End()
	check(t, other.Take(other.Room()-100_000, "other work"))
	_, fields := send().hears(tagFailure)
	if text, _ := field[dictionary](fields, 0)["message"].(string); !strings.Contains(text, "other work holds") {
		t.Errorf("got %q", text)
	}
	other.End()
	c.say(tagReset).succeeds()
	send().succeeds()

	// A client that leaves in the middle of a message takes no memory with it.
	check(t, c.send(tagRun, "RETURN 1", large, dictionary{}))
	c.out = c.out[:len(c.out)/2]
	check(t, c.flush())
	check(t, c.socket.Close())
	f.stop()
	for deadline := time.Now().Add(patience); budget.Claimed() != 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d bytes are still claimed", budget.Claimed())
		}
	}
}
