package sizing

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/sizing/schedule"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	// tooOld is the age past which a value is history and not a request.
	tooOld = time.Hour
	// lapse is how long a desired stays good while it is held back.
	lapse = 15 * time.Minute
)

// Sizer decides about a group's size edits, and keeps what has become of them.
type Sizer struct{ *state.Edits }

func (s Sizer) entries() schedule.Entries { return schedule.Entries{Schedule: &s.Schedule} }

// An edit is a size as its parameter now has it, or as the schedule asks for it.
type edit struct {
	state.SizeValue
	name  settings.Name
	at    time.Time
	field *state.SizeRecord
	// source names the parameter or the entry.
	source string
	// ends is set if the edit is scheduled, and takes back what an entry did.
	scheduled, ends bool
	// takesBack is set for the Surplus.
	takesBack bool
}

func (e edit) String() string { return fmt.Sprintf("%s %d", e.name, e.Number) }

// live is the size that the edit is about.
func (e edit) live(sizes group.Sizes) int {
	return map[settings.Name]int{settings.Min: sizes.Min, settings.Desired: sizes.Desired, settings.Max: sizes.Max}[e.name]
}

func (e edit) settled() bool { return e.field.Settled.Edit == e.Edit }

func (e edit) olderThanTable(in decision.Input) bool {
	return !e.scheduled && e.at.Before(in.Facts.TableCreated())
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

// written returns the sizes that are asked for, whether or not they are settled.
func (s Sizer) written(in decision.Input) edits { return s.parameters(in).under(s.intents()) }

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
			es = append(es, edit{SizeValue: value, name: name, at: p.Modified, field: field, source: p.Name})
		}
	}
	return es
}

// pending returns the edits that are still to be applied.
func (s Sizer) pending(in decision.Input) edits {
	return s.withSurplus(in, s.overridden(in, s.pendingParameters(in)))
}

// see notes a new edit, which need not wait for the next try at an earlier one.
func (s Sizer) see(e edit) {
	e.field.Wait(e.Edit)
	s.RetryAt, s.Refusal = time.Time{}, ""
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
			s.see(e)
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
	switch {
	case e.takesBack:
		return fmt.Sprintf("run nodetend retry %v", in.Ref)
	case e.scheduled && (e.ends || e.name == settings.Desired):
		return fmt.Sprintf("run nodetend scale %v --%s %d", in.Ref, e.name, e.Number)
	case e.scheduled:
		return fmt.Sprintf("run nodetend scale %v --%s %d with --for or --until", in.Ref, e.name, e.Number)
	case e.name == settings.Desired:
		return fmt.Sprintf("write =%d to %s", e.Number, e.source)
	case e.name == settings.Max && e.Number < in.ASG.Sizes.Desired:
		return fmt.Sprintf("write =%d to desired, and %s again", e.Number, e.source)
	}
	return "write " + e.source + " again"
}
