package dispatch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/nodetend/nodetend/internal/model/group"
)

var errPanic = errors.New("a fault in nodetend")

// contain turns a panic over one group into that group's error, since one invocation serves the groups of several clusters.
func (v *visit) contain(ctx context.Context, ref group.Ref, look func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error, string:
			v.log.ErrorContext(ctx, "a look at a group panicked", "group", ref.String(), "error", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v", errPanic, cause)
		default:
			panic(cause) // A value of another type is how a caller unwinds its own work.
		}
	}()
	return look()
}
