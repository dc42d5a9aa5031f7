package state

import (
	"cmp"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
)

// Watch is a change whose group's alarms count against it.
type Watch struct {
	Change   change.Change `json:"change"`
	UpdateID string        `json:"updateId,omitempty"`
	Began    time.Time     `json:"began"`
	Ended    time.Time     `json:"ended,omitzero"`
	// Evidence is kept while the watch is armed.
	Evidence release.Evidence `json:"evidence,omitzero"`
	// Armed is set while the group has alarms that were watching. Closed is set once one has been told of, or none can count any more.
	Armed  bool `json:"armed,omitempty"`
	Closed bool `json:"closed,omitempty"`
}

// Bake is the part of the watch that other groups read.
func (w *Watch) Bake() release.Bake {
	c := w.Change
	return release.Bake{
		Build: c.Build(), Release: cmp.Or(c.Release, c.To), Kubernetes: c.Kubernetes, Began: w.Began, Ended: w.Ended, Evidence: w.Evidence,
	}
}

// Fields is the watched change as notices carry it.
func (w *Watch) Fields() notice.NodeChange {
	fields := w.Change.Fields()
	fields.UpdateID, fields.Began = w.UpdateID, w.Began
	return fields
}

// Rollback is a change that on-alarm has decided to undo.
type Rollback struct {
	From  change.Change `json:"from"`
	Alarm string        `json:"alarm"`
	// At is when that was decided. It counts as the time of an edit.
	At time.Time `json:"at"`
	// Begun is set from the start of a try until it fails. UpdateID is EKS's for that try.
	Begun    bool   `json:"begun,omitempty"`
	UpdateID string `json:"updateId,omitempty"`
}

// Began notes that a change has begun to touch nodes. A rollback is not watched, since its cause is often an alarm.
func (h *History) Began(c change.Change, updateID string, at time.Time) {
	// A renewal brings nothing new to watch, and the last change that did may still be baking.
	if c.OnlyRenews() {
		return
	}
	h.TheirFailure = nil
	switch last := h.Watch; {
	case c.Backward:
		h.Watch = nil
		h.Trial.Failed = !h.Trial.Of.IsZero()
		if h.Rollback != nil {
			h.Rollback.Begun, h.Rollback.UpdateID = true, updateID
		}
	case last != nil && c.PlainRecycle() && h.RecycleIncomplete:
		// This is the rest of that change, which knows what the group had before.
		h.Watch = &Watch{Change: last.Change, Began: at}
	default:
		h.Watch = &Watch{Change: c, UpdateID: updateID, Began: at}
	}
}
