package starter

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/nodetend/nodetend/internal/model/group"
)

// ErrPanic is what Contain makes of a panic.
var ErrPanic = errors.New("a fault in nodetend")

// Contain turns a panic over one group into that group's error, since one invocation serves the groups of several clusters.
func (p *Pass) Contain(ctx context.Context, ref group.Ref, work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error, string:
			p.Log.ErrorContext(ctx, "a look at a group panicked", "group", ref.String(), "error", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		default:
			panic(cause) // A value of another type is how a caller unwinds its own work.
		}
	}()
	return work()
}
