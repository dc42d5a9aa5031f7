package world

import (
	"slices"

	"github.com/nodetend/nodetend/internal/sim/report"
)

// Installed reports whether the world has the stack.
func (w *World) Installed() bool { return !w.options.Without }

// Moments returns the story so far. Later calls only add to it.
func (w *World) Moments() []report.Moment { return slices.Clip(w.company.moments) }

// Visit adds to the story something that a visitor to a served world did.
func (w *World) Visit(what string) { w.note(report.Outside, "you", nil, "%s", what) }
