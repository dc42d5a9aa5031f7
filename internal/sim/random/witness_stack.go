package random

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/events"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// This file records the stack's executions, events and calls.

// looking are the states of an execution that only asks whether a node or a twin still has to stay.
var looking = []string{"", "Plan", "What next?", "Inspect", "Let AWS settle", "Wait for EKS", "Wait for new nodes", "Done"}

var draining = []string{"Drain", "Wait for evictions", "Uncordon"}

func (w *witness) stepped(s states.Step) {
	ended := s.Kind == states.ExecutionEnded
	if ended && s.Execution.Status == states.Aborted {
		w.struck.add(w.now(), true)
	}
	if isTimer(s.Execution) {
		return // It does nothing itself. Whatever it starts is seen.
	}
	g := w.named(groupOf(s.Execution))
	if g == nil {
		w.stirredAt = w.now()
		return
	}
	if ended && s.Execution.Status == states.Succeeded {
		g.executionEnds.add(w.now(), true)
		w.endSwitch(g)
	}
	if s.Execution.State == "Inspect" {
		g.inspections.add(w.now(), true)
	}
	pinned := w.Kubernetes.Cluster(g.cluster).Pinned(g.name)
	if pinned != g.pinned.at(w.now()).value {
		g.pinned.add(w.now(), pinned)
	}
	// A look at the nodes that a standby keeps is a round of their drain.
	looks := slices.Contains(looking, s.Execution.State) || g.paired() && slices.Contains(draining, s.Execution.State)
	if !looks || !w.stuck(g) {
		w.stirredAt = w.now()
	}
}

func (w *witness) published(e events.Envelope) {
	var detail struct{ Name, Group string }
	switch {
	case e.Source == "aws.ssm" && json.Unmarshal(e.Detail, &detail) == nil:
		p, _ := w.SSM.Get(detail.Name)
		w.parameters[detail.Name] = append(w.parameters[detail.Name], change[string]{w.now(), bare(p.Value)})
		w.stirredAt = w.now()
	case e.Source == "nodetend" && json.Unmarshal(e.Detail, &detail) == nil:
		g := w.named(detail.Group)
		if g != nil {
			g.notices.add(w.now(), e.DetailType)
		}
	}
}

// noticesOf lists the group's notices of some types since a moment. An oracle may require one, and none may take it for an excuse.
func (g *group) noticesOf(since time.Time, types ...string) history[string] {
	return slices.DeleteFunc(slices.Clone(g.notices), func(n change[string]) bool {
		return n.at.Before(since) || !slices.Contains(types, n.value)
	})
}

func (w *witness) called(x wire.Exchange) {
	// An outage of the hub excuses no delay of a site's own work.
	fault := x.Injected && !x.Call.Unreachable
	if fault || x.Crashed {
		w.struck.add(w.now(), true)
	}
	if x.Caller.Outsider() || x.Injected {
		return
	}
	switch in := x.Call.Input.(type) {
	case *kubernetes.Request:
		w.calledCluster(in)
	case *eks.Request:
		w.calledEKS(x, in)
	case *autoscaling.TagWrite:
		w.retagged(in.Group)
	}
}

func (w *witness) calledEKS(x wire.Exchange, in *eks.Request) {
	ng := w.EKS.Nodegroup(in.Cluster, in.Nodegroup)
	if ng == nil || x.Err != nil || in.Config.Sizes == (autoscaling.Edit{}) {
		return
	}
	// A call that is repeated with the same token starts no update.
	updates := ng.Updates()
	if updates[len(updates)-1].StartedAt.Equal(w.now()) {
		w.of(ng).sent.add(w.now(), sizeCall{in.Config.Sizes, ng.ASG.Sizes(), ng.ASG.Count((*autoscaling.Instance).Live)})
	}
}

func isTimer(e states.Execution) bool {
	var input struct{ WakeAt string }
	return json.Unmarshal([]byte(e.Input), &input) == nil && input.WakeAt != ""
}

func groupOf(e states.Execution) string {
	var input struct{ Group string }
	_ = json.Unmarshal([]byte(e.Input), &input) // an input of another shape is no group's
	return input.Group
}
