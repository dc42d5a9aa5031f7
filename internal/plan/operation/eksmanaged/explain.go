package eksmanaged

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// explain adds to a PodEvictionFailure what holds the pods, since EKS names only their nodes.
func (u *Update) explain(c operation.Context) decision.Result {
	// A drain function that keeps failing must not keep the notice back.
	const mostAsks = 2
	old := group.IDs(c.ASG.Where(func(i group.Instance) bool { return i.Counts() && i.Template != u.Launched }))
	if c.Op.Concluded || c.Op.Failure.Code != state.PodEvictionFailure || len(old) == 0 {
		return decision.Result{}
	}
	inspection, result, err := removal.Inspect(c.Input, machine.Order{Instances: old[:min(len(old), group.MostInspected)]},
		"EKS does not say which pods it could not evict")
	if result.HasStep() && u.Asks < mostAsks {
		u.Asks++
		return result
	}
	sentence := "No budget holds the pods of the old nodes now."
	switch holds := slices.Concat(inspection.Obstacles, inspection.Holding); {
	case result.HasStep():
		sentence = "Which budget or pod it was is not known, because the drain function gave no answer."
	case err != nil:
		sentence = fmt.Sprintf("Which budget or pod it was is not known, because %s.", phrase.Clause(err.Error()))
	case len(holds) > 0:
		sentence = fmt.Sprintf("The cluster says: %s.", phrase.Clauses(holds[:min(len(holds), removal.MostBlockers)]))
	}
	c.Op.Failure.Message = phrase.Sentences(c.Op.Failure.Message, sentence)
	return decision.Result{}
}

// Moved are the workloads whose pods an update waits for at its end.
func Moved(op *state.Operation) []group.Workload {
	var u state.EKSUpdate
	if op == nil || op.Change.Kind != change.InPlace || json.Unmarshal(op.Detail, &u) != nil {
		return nil
	}
	return u.Workloads
}
