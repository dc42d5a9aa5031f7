package notice

import (
	"reflect"
	"testing"
)

func TestOneCauseIsToldOnce(t *testing.T) {
	var outbox Outbox
	tell := func(cause string) { outbox.AddOnce("drift", cause, Notice{Message: cause}) }
	tell("a")
	tell("a")
	tell("b")
	outbox.Forget("drift")
	tell("b")
	if want := []Notice{{Message: "a"}, {Message: "b"}, {Message: "b"}}; !reflect.DeepEqual(outbox.Pending, want) {
		t.Errorf("got %v; want %v", outbox.Pending, want)
	}
}
