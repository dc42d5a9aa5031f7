package plan

import (
	"strings"

	"github.com/nodetend/nodetend/internal/model/machine"
)

// drainFunction names the function that must carry out the decision, if drain-via chooses another than the stack's own.
func (h function) drainFunction(d decided) string {
	if via := d.snapshot.DrainVia(); via != "" && d.action.Step.InCluster() {
		return h.drainPrefix + via
	}
	return ""
}

// outcome is the last step's answer. The state machine comes here with an error only if it may invoke no such drain function,
// and the rules take that as they would any cluster that can't be reached.
func (h function) outcome(p machine.Payload) machine.Outcome {
	if p.Error == nil {
		return p.Outcome
	}
	return machine.NoDrainFunction(p.Order, strings.TrimPrefix(p.DrainFunction, h.drainPrefix))
}
