package autoscaling

import (
	"net/url"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	// refreshWarmup is the default instance warm-up, for which a refresh waits after each replacement.
	refreshWarmup = 5 * time.Minute
	// refreshPatience is how long a refresh may make no progress before it fails.
	refreshPatience = time.Hour
)

// refresh is an instance refresh, which replaces the instances that the group had when it began.
type refresh struct {
	id, status             string
	left                   []*Instance
	total                  int
	start, progressed, end time.Time
}

// StartRefresh is StartInstanceRefresh. It replaces one instance at a time, and waits for a protected one.
// https://docs.aws.amazon.com/autoscaling/ec2/userguide/instance-refresh-overview.html
func (g *Group) StartRefresh() error {
	if err := g.writable(Actor{}); err != nil {
		return err
	}
	if !g.RefreshingSince().IsZero() {
		return wire.Errorf("InstanceRefreshInProgress",
			"An Instance Refresh is already in progress and blocks the execution of this Instance Refresh.")
	}
	e := g.service.engine
	r := &refresh{id: e.UUID(), status: "InProgress", left: g.Instances(), total: g.Listed(), start: e.Now(), progressed: e.Now()}
	g.refreshes = append(g.refreshes, r)
	g.continueRefresh(r)
	return nil
}

// RefreshingSince returns when the running instance refresh began, or zero if there is none.
func (g *Group) RefreshingSince() time.Time {
	if n := len(g.refreshes); n > 0 && g.refreshes[n-1].end.IsZero() {
		return g.refreshes[n-1].start
	}
	return time.Time{}
}

func (g *Group) continueRefresh(r *refresh) {
	s, now := g.service, g.service.engine.Now()
	r.left = slices.DeleteFunc(r.left, func(i *Instance) bool { return !i.Live() })
	settled, next := g.InService() >= g.sizes.Desired, slices.IndexFunc(r.left, func(i *Instance) bool { return !i.Protected })
	switch {
	case settled && len(r.left) == 0:
		r.status, r.end = "Successful", now
		return
	case g.Suspends(ProcessRefresh, ProcessLaunch, ProcessTerminate):
		r.progressed = now
	case settled && next >= 0:
		r.progressed = now
		g.RenewWarmPool()
		r.left[next].terminate(Actor{Party: Itself}, g.stamp("an instance was taken out of service in response to an instance refresh."))
		g.reconcile()
	case now.Sub(r.progressed) >= refreshPatience:
		r.status, r.end = "Failed", now
		return
	}
	s.engine.After(s.options.Launch+refreshWarmup, func() { g.continueRefresh(r) })
}

type refreshesXML struct {
	Refreshes []refreshXML `xml:"InstanceRefreshes>member"`
	NextToken string       `xml:",omitempty"`
}

type refreshXML struct {
	ID                                      string `xml:"InstanceRefreshId"`
	AutoScalingGroupName, Status, StartTime string
	EndTime                                 string `xml:",omitempty"`
	PercentageComplete, InstancesToUpdate   int
}

func (s *Service) describeRefreshes(form url.Values) (any, error) {
	name := form.Get("AutoScalingGroupName")
	g := s.groups[name]
	if g == nil {
		return nil, notFound(name)
	}
	var all []refreshXML
	for _, r := range slices.Backward(g.refreshes) {
		out := refreshXML{
			ID: r.id, AutoScalingGroupName: name, Status: r.status, StartTime: timestamp(r.start),
			PercentageComplete: 100 - 100*len(r.left)/max(r.total, 1), InstancesToUpdate: len(r.left),
		}
		if !r.end.IsZero() {
			out.EndTime = timestamp(r.end)
		}
		all = append(all, out)
	}
	all, next, err := page(s, all, form, defaultGroupPage)
	return refreshesXML{all, next}, err
}
