// Package sizing turns edits of min, desired and max into calls that AWS accepts.
package sizing

import "github.com/nodetend/nodetend/internal/model/group"

// Compose returns the one call that applies the wanted sizes and is valid as a whole.
// It adds desired only if that must move to fit the bounds, and moves it no further.
func Compose(live group.Sizes, want group.Resize) (group.Resize, error) {
	after := want.Over(live)
	if err := (group.Resize{Min: &after.Min, Desired: want.Desired, Max: &after.Max}).Contradiction(); err != nil {
		return group.Resize{}, err
	}
	if fitted := min(max(after.Desired, after.Min), after.Max); fitted != after.Desired {
		want.Desired = &fitted
	}
	return want, nil
}

// choose picks the edits to apply: all of them, or else the fresh ones with as many
// as fit of those that were already waiting. With nothing fresh it is all or none,
// or it would apply half of a contradiction one decision after reporting it.
func choose(live group.Sizes, pending edits) (edits, group.Resize, error) {
	call, conflict := Compose(live, pending.resize())
	if conflict == nil {
		return pending, call, nil
	}
	var choices []edits
	if fresh := pending.where(func(e edit) bool { return !e.field.Conflicted }); len(fresh) > 0 {
		for _, waiting := range pending.where(func(e edit) bool { return e.field.Conflicted }) {
			choices = append(choices, append(edits{waiting}, fresh...))
		}
		choices = append(choices, fresh)
	}
	// A start or an end does not wait for someone's half of a change.
	if scheduled := pending.where(edit.scheduled); len(scheduled) > 0 {
		choices = append(choices, scheduled)
	}
	for _, choice := range choices {
		if call, err := Compose(live, choice.resize()); err == nil {
			return choice, call, nil
		}
	}
	return nil, call, conflict
}
