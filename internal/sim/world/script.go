package world

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/nodetend/nodetend/internal/sim/cloudwatch"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/events"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/states"
)

func (w *World) doToAccount(s scenario.Step) {
	switch {
	case s.Put != nil:
		w.put(s.Put, "", w.SSM.Put)
	case s.PutSecure != nil:
		w.put(s.PutSecure, " as a SecureString", w.putSecure)
	case s.Delete != nil:
		for _, name := range s.Delete {
			w.note(report.Outside, "you", nil, "delete %s", name)
			w.noteRefusal(nil, w.SSM.Delete(name))
		}
	case s.Publish != nil:
		w.publish(*s.Publish)
	case s.RefuseRelease != "":
		w.note(report.Outside, "EKS", nil, "refuses %s from now on", s.RefuseRelease)
		w.EKS.RefuseRelease(s.RefuseRelease, true)
	case s.AcceptRelease != "":
		w.note(report.Outside, "EKS", nil, "accepts %s again", s.AcceptRelease)
		w.EKS.RefuseRelease(s.AcceptRelease, false)
	case s.Alarm != nil:
		w.note(report.Outside, "alarm", nil, "%s goes to %s", s.Alarm.Name, s.Alarm.State)
		w.CloudWatch.Set(s.Alarm.Name, cloudwatch.State(s.Alarm.State))
	case s.Events != nil:
		w.note(report.Outside, "AWS", nil, "events from now on: lose %v, repeat %v, late %v", s.Events.Lose, s.Events.Repeat, s.Events.Late)
		w.setEvents(*s.Events)
	case s.Faults != nil:
		w.note(report.Outside, "AWS", nil, "faults from now on: throttle %v, crash %v, empty-pages %v, stale-reads %v, rate-limit %d",
			s.Faults.Throttle, s.Faults.Crash, s.Faults.EmptyPages, s.Faults.StaleReads, s.Faults.RateLimit)
		w.setFaults(*s.Faults)
	case s.Image != nil:
		w.setImage(*s.Image)
	case s.Budget != nil:
		w.note(report.Outside, "someone", nil, "sets the budget of %s to maxUnavailable %d", s.Budget.Workload, s.Budget.MaxUnavailable)
		w.fleet.workloads[s.Budget.Workload].Budgets = []int{s.Budget.MaxUnavailable}
	case s.RefusePods != nil:
		w.note(report.Outside, "Kubernetes", nil, "refuses new pods of %s from now on", s.RefusePods.Workload)
		w.fleet.workloads[s.RefusePods.Workload].RefusePods(true)
	case s.AdmitPods != nil:
		w.note(report.Outside, "Kubernetes", nil, "admits new pods of %s again", s.AdmitPods.Workload)
		w.fleet.workloads[s.AdmitPods.Workload].RefusePods(false)
	case s.Access != nil:
		w.note(report.Outside, "Kubernetes", nil, "calls to %s are %s from now on", s.Access.Cluster, s.Access.State)
		w.SetAccess(s.Access.Cluster, s.Access.State)
	case s.UpgradeCluster != nil:
		w.upgradeCluster(*s.UpgradeCluster)
	case s.RollBackCluster != "":
		w.note(report.Outside, "someone", nil, "takes the cluster %s back one version", s.RollBackCluster)
		w.changeCluster(s.RollBackCluster, (*eks.Cluster).RollBack)
	case s.Hub != "":
		w.setHub(s.Hub)
	case s.LoseTable:
		w.loseTable()
	}
}

// put writes the first parameter now, and each of the others a second later.
func (w *World) put(parameters scenario.Map[scenario.Verbatim], manner string, write func(name, value string) error) {
	p := parameters[0]
	w.journal.disturbedAt = w.now()
	w.note(report.Outside, "you", nil, "put %s = %s%s", p.Key, p.Value, manner)
	w.noteRefusal(nil, write(p.Key, string(p.Value)))
	if len(parameters) > 1 {
		w.Engine.After(time.Second, func() { w.put(parameters[1:], manner, write) })
	}
}

func (w *World) putSecure(name, value string) error {
	_, err := ssm.NewFromConfig(w.Network.Config()).PutParameter(context.Background(), &ssm.PutParameterInput{
		Name: &name, Value: &value, Type: types.ParameterTypeSecureString, Overwrite: new(true),
	})
	return err
}

func (w *World) publish(p scenario.Publish) {
	for _, c := range w.scenario.Channels(p) {
		m := w.note(report.Outside, "AWS", nil, "publishes %s for %s", p.Release, c.AMIType)
		if c.AMIType.Details().VersionOf(p.Release) == "" && len(w.scenario.Upgrades()) > 0 {
			m.What += " on Kubernetes " + string(c.Kubernetes)
		}
		w.point(c, p.Release, w.Engine.Now())
		w.applyByHand(c, p.Release)
	}
}

func (w *World) upgradeCluster(u scenario.UpgradeCluster) {
	w.note(report.Outside, "someone", nil, "upgrades the cluster %s to Kubernetes %s", u.Cluster, u.Kubernetes)
	w.changeCluster(u.Cluster, func(c *eks.Cluster) error { return c.Upgrade(string(u.Kubernetes)) })
}

func (w *World) changeCluster(name string, change func(*eks.Cluster) error) {
	if c := w.EKS.Cluster(name); c != nil {
		w.noteRefusal(nil, change(c))
	} else {
		w.note(report.Trouble, "AWS", nil, "refuses a step: the cluster does not exist")
	}
}

func (w *World) setEvents(e scenario.Events) {
	w.Events.Faults = events.Faults{Lose: float64(e.Lose), Repeat: float64(e.Repeat), Late: float64(e.Late)}
	w.SQS.Repeat = float64(e.Repeat)
}

func (w *World) setFaults(f scenario.Faults) {
	faults := &w.Network.Faults
	faults.Throttle, faults.Crash, faults.ShortPages, faults.Rate = float64(f.Throttle), float64(f.Crash), float64(f.EmptyPages), f.RateLimit
	faults.StaleReads = float64(f.StaleReads)
}

func (w *World) abort(g *group, a scenario.Abort) {
	if a.State != "" {
		w.aborts = append(w.aborts, a)
		return
	}
	for _, e := range w.States.Executions() {
		if e.Status == states.Running && w.groupOf(e) == g {
			w.stop(e)
		}
	}
}

func (w *World) abortOnEntry(e states.Execution) {
	matches := func(a scenario.Abort) bool { return a.State == e.State && w.groupOf(e) == w.fleet.byName[a.Group] }
	if i := slices.IndexFunc(w.aborts, matches); i >= 0 {
		w.aborts = slices.Delete(w.aborts, i, i+1)
		w.stop(e)
	}
}

func (w *World) stop(e states.Execution) {
	w.note(report.Outside, "someone", w.groupOf(e), "aborts the execution in its state %q", e.State)
	w.journal.disturbedAt = w.now()
	w.States.Abort(e.ARN)
}

func (w *World) loseTable() {
	for _, table := range w.tables() {
		w.note(report.Outside, "someone", nil, "replaces nodetend's table with an empty one")
		w.DynamoDB.Lose(table.Name)
		w.journal.tablesLost++
	}
}
