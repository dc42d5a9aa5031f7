// Package sizing turns edits of min, desired and max into calls that AWS accepts.
package sizing

import (
	"errors"
	"fmt"

	"github.com/nodetend/nodetend/internal/group"
)

// Compose returns the one call that applies the wanted sizes and is valid as a whole.
// It adds desired only if that must move to fit the bounds, and moves it no further.
func Compose(live group.Sizes, want group.Resize) (group.Resize, error) {
	after := want.Over(live)
	switch {
	case after.Max < 1:
		return group.Resize{}, errors.New("max can't be 0; to run no nodes, set min and desired to 0")
	case after.Min > after.Max:
		return group.Resize{}, fmt.Errorf("min %d is above max %d", after.Min, after.Max)
	case want.Desired != nil && after.Desired < after.Min:
		return group.Resize{}, fmt.Errorf("desired %d is below min %d", after.Desired, after.Min)
	case want.Desired != nil && after.Desired > after.Max:
		return group.Resize{}, fmt.Errorf("desired %d is above max %d", after.Desired, after.Max)
	}
	if fitted := min(max(after.Desired, after.Min), after.Max); fitted != after.Desired {
		want.Desired = &fitted
	}
	return want, nil
}

// choose picks the edits to apply: all of them, or else the fresh ones with as many
// as fit of those that were already waiting. With nothing fresh it is all or none,
// or it would apply half of a contradiction one look after reporting it.
func choose(live group.Sizes, pending edits) (edits, group.Resize, error) {
	call, conflict := Compose(live, pending.resize())
	if conflict == nil {
		return pending, call, nil
	}
	fresh := pending.where(func(e edit) bool { return !e.field.Conflicted })
	if len(fresh) == 0 {
		return nil, call, conflict
	}
	var choices []edits
	for _, waiting := range pending.where(func(e edit) bool { return e.field.Conflicted }) {
		choices = append(choices, append(edits{waiting}, fresh...))
	}
	for _, choice := range append(choices, fresh) {
		if call, err := Compose(live, choice.resize()); err == nil {
			return choice, call, nil
		}
	}
	return nil, call, conflict
}
