package matrix

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// A sign is something that the simulated services see. nodetend's own idea of its phase plays no part.
type sign string

const (
	surged  sign = "nodetend raises desired"
	drained sign = "nodetend evicts from a further node"
	lowered sign = "nodetend lowers desired"
	hidden  sign = "nodetend hides a half from the autoscaler"
)

func entered(phase eks.Phase) sign  { return sign("the update enters " + phase) }
func became(status eks.Status) sign { return sign("a node group becomes " + status) }

// A phase begins when its sign is seen for the nth time.
type phase struct {
	name string
	sign sign
	nth  int
}

// phasesOf plays an operation undisturbed, and returns when each of its phases began.
func phasesOf(t *testing.T, op operation) map[string]time.Duration {
	t.Helper()
	s := read(t, op.text())
	w, err := world.New(s, world.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	seen := map[sign][]time.Duration{}
	watch(w, func(what sign) { seen[what] = append(seen[what], w.Engine.Now().Sub(s.Start.Time)) })
	if err := w.RunUntil(time.Duration(s.Run)); err != nil {
		t.Fatal(err)
	}
	begins := map[string]time.Duration{}
	for _, p := range op.phases {
		if len(seen[p.sign]) < p.nth {
			t.Fatalf("the phase %s never came: %s %d times; want %d", p.name, p.sign, len(seen[p.sign]), p.nth)
		}
		begins[p.name] = seen[p.sign][p.nth-1]
	}
	return begins
}

func watch(w *world.World, see func(sign)) {
	w.EKS.OnPhase(func(_ *eks.Update, phase eks.Phase) { see(entered(phase)) })
	w.EKS.OnStatus(func(ng *eks.Nodegroup) { see(became(ng.Status())) })
	w.AutoScaling.OnResize(func(r autoscaling.Resize) {
		byUpdate := r.By.Party == autoscaling.EKS && r.To.Max != r.From.Max
		switch {
		case byUpdate:
		case r.To.Desired > r.From.Desired:
			see(surged)
		case r.To.Desired < r.From.Desired:
			see(lowered)
		}
	})
	opened := map[*kubernetes.Node]bool{}
	w.Network.Observe(func(x wire.Exchange) {
		if in, ok := x.Call.Input.(*kubernetes.Request); ok && in.Evicted && !opened[in.Node] {
			opened[in.Node] = true
			see(drained)
		}
		tags, tagged := x.Call.Input.(*autoscaling.TagWrite)
		if tagged && x.Call.Action == "autoscaling:DeleteTags" && !w.AutoScaling.Group(tags.Group).Discovered("prod") {
			see(hidden)
		}
	})
}
