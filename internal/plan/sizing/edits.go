package sizing

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	// tooOld is the age past which a value is history and not a request.
	tooOld = time.Hour
	// lapse is how long a desired stays good while it is held back.
	lapse = 15 * time.Minute
)

// An edit is one size that a parameter, an entry or a retry asks for.
type edit struct {
	state.SizeValue
	name settings.Name
	at   time.Time
	// field is the record of a parameter's edit. Any other has an empty one.
	field *state.SizeRecord
	// period is the entry that gives the size. There is none behind an end, or behind a bound that only moves to fit.
	period *settings.Period
}

func (e edit) scheduled() bool { return e.Source() == state.ByEntry }

func (e edit) String() string { return fmt.Sprintf("%s %d", e.name, e.Number) }

// live is the size that the edit is about.
func (e edit) live(sizes group.Sizes) int { return sizeOf(sizes, e.name) }

func (e edit) settled() bool { return e.field.Settled.Edit == e.Edit }

func (e edit) olderThanTable(in decision.Input) bool {
	return e.Source() == state.ByParameter && e.at.Before(in.Facts.TableCreated())
}

type edits []edit

func (es edits) where(keep func(edit) bool) edits {
	return slices.DeleteFunc(slices.Clone(es), func(e edit) bool { return !keep(e) })
}

func (es edits) resize() (r group.Resize) {
	for _, e := range es {
		*settings.SizeIn(&r, e.name) = &e.Number
	}
	return r
}

func (es edits) named(name settings.Name) (edit, bool) {
	if i := slices.IndexFunc(es, func(e edit) bool { return e.name == name }); i >= 0 {
		return es[i], true
	}
	return edit{}, false
}

func (es edits) String() string { return es.resize().String() }

// id identifies this very set of writes.
func (es edits) id() string {
	var ids []string
	for _, e := range es {
		ids = append(ids, string(e.name)+e.Edit)
	}
	return strings.Join(ids, " ")
}

// under returns the edits with others in their place, in the order min, desired, max.
func (es edits) under(others edits) (all edits) {
	for _, name := range settings.Sizes {
		if e, found := slices.Concat(others, es).named(name); found {
			all = append(all, e)
		}
	}
	return all
}

func (es edits) anyScheduled() bool { return slices.ContainsFunc(es, edit.scheduled) }

// editsOf returns the edits of a stored call or scale-in.
func editsOf(values map[settings.Name]state.SizeValue, at time.Time) (es edits) {
	for name, value := range values {
		es = append(es, edit{SizeValue: value, name: name, at: at, field: &state.SizeRecord{}})
	}
	return es.under(nil)
}

// parameters returns the sizes that have a readable parameter.
func (s Sizer) parameters(in decision.Input) (es edits) {
	numbers := []*int{in.Settings.Min, in.Settings.Desired, in.Settings.Max}
	for i, name := range settings.Sizes {
		if numbers[i] == nil {
			s.Field(name).Wait("")
			continue
		}
		// A stale read of an older value is no new edit.
		if p, field := in.Settings.Source(name), s.Field(name); !p.Precedes(field.Settled.Edit) && !p.Precedes(field.Waiting) {
			value := state.SizeValue{Edit: p.Edit(), Number: *numbers[i]}
			es = append(es, edit{SizeValue: value, name: name, at: p.Modified, field: field})
		}
	}
	return es
}

// pendingParameters settles the edits that were old when first seen, and a desired that has been held back too long.
func (s Sizer) pendingParameters(in decision.Input) edits {
	return s.parameters(in).where(func(e edit) bool {
		switch {
		case e.settled():
			return false
		case e.field.Waiting != e.Edit && in.Now.Sub(e.at) > tooOld:
			e.field.Wait("")
			e.field.Settle(e.SizeValue, false)
			// Values from before the stack are expected. Any other was someone's request.
			if e.Number != e.live(in.ASG.Sizes) && !e.olderThanTable(in) {
				in.Tell(condition.EditTooOld.With("edit", e, "how", again(in, e)))
			}
			return false
		case e.field.Waiting != e.Edit:
			e.field.Wait(e.Edit)
			s.RetryAt, s.Refusal = time.Time{}, "" // A new edit need not wait for the next try at an earlier one.
		case e.name == settings.Desired && !e.field.HeldSince.IsZero() && in.Now.Sub(e.field.HeldSince) >= lapse:
			e.field.Settle(e.SizeValue, false)
			in.Tell(condition.EditLapsed.With("edit", e, "held", lapse, "how", again(in, e)))
			return false
		}
		return true
	})
}

// again is how to write an edit so that it is applied whatever came before.
func again(in decision.Input, e edit) string {
	parameter := in.Settings.Source(e.name).Name
	switch {
	case e.Source() != state.ByParameter:
		return fmt.Sprintf("run nodetend retry %v", in.Ref)
	case e.name == settings.Desired:
		return fmt.Sprintf("write =%d to %s", e.Number, parameter)
	case e.name == settings.Max && e.Number < in.ASG.Sizes.Desired:
		return fmt.Sprintf("write =%d to desired, and %s again", e.Number, parameter)
	}
	return "write " + parameter + " again"
}
