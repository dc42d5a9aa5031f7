package random

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/world"
)

const (
	// atRest is how long nothing must stir: time for a poll of the releases, and for a sweep after it.
	atRest = 21 * time.Minute
	// longestCalm is time for every group to take every release in turn.
	longestCalm = 12 * time.Hour
	// mostNotices is several times what any group has cause for.
	mostNotices = 200
)

// oracles are the checks of a group that go beyond those of every run, which are in package invariant.
var oracles = []struct {
	name    string
	check   func(*witness, *group) []string
	applies func(*witness, *group) bool // nil for every group
}{
	{"updates inside their gates", updatesInsideGates, nil},
	{"replacements and recycles inside their gates", renewalsInsideGates, nil},
	{"batches inside their gates", batchesInsideGates, nil},
	{"a pause stops a scale-in", pauseStopsAScaleIn, nil},
	{"withdrawn is undone", withdrawnIsUndone, nil},
	{"due updates start", dueUpdatesStart, nil},
	{"shape reached", shapeReached, (*witness).reshaped},
	{"one template version a change", oneVersionAChange, nil},

	{"halts hold", haltsHold, nil},
	{"alarms are told", alarmsAreTold, nil},
	{"rollbacks come", rollbacksCome, nil},
	{"shapes are warranted", shapesAreWarranted, (*witness).reshaped},
	{"an expedited build goes first", expeditedGoesFirst, nil},
	{"approvals are asked", approvalsAreAsked, nil},
	{"held versions are told", heldVersionsAreTold, nil},
	{"silence is told", silenceIsTold, nil},
	{"cycles are named", cyclesAreNamed, nil},
	{"mistakes are told", mistakesAreTold, nil},

	{"no edit lost", noEditLost, (*witness).unscheduled},
	{"every size call warranted", sizeCallsWarranted, (*witness).unscheduled},
	{"raises come at once", raisesComeAtOnce, nil},
	{"nodes accounted for", nodesAccountedFor, (*witness).unscheduled},
	{"keepers protected", keepersProtected, nil},
	{"desired comes right", desiredComesRight, (*witness).unscheduled},
	{"bounds come right", boundsComeRight, (*witness).unscheduled},

	{"entries are kept", entriesAreKept, (*witness).scheduled},
	{"entries end", entriesEnd, (*witness).scheduled},
	{"entries apply once", entriesApplyOnce, (*witness).scheduled},

	{"an undo restores the template", undoRestoresTheTemplate, nil},
	{"the update settings come back", updateSettingsComeBack, nil},
	{"refusals are told", refusalsAreTold, nil},
	{"the way back is open", wayBackIsOpen, nil},
	{"one notice a cause", oneNoticeACause, nil},

	{"capacity kept", capacityKept, (*witness).drained},
	{"pods stay up", podsStayUp, (*witness).drained},
	{"success waits for pods", successWaitsForPods, (*witness).drained},
	{"zones keep a node", zonesKeepANode, (*witness).drained},
	{"unsafe pods are named", unsafePodsAreNamed, (*witness).drained},
}

// Play runs a world until it has come to rest, and reports with the oracles' findings among the failures.
// It changes s into the scenario that replays the run. The world must be written as Generate writes one:
// steps in order of time, each group with its release, and each self-managed one with its real name.
func Play(s *scenario.Scenario) (*report.Report, error) {
	c, err := witnessed(s)
	if err != nil {
		return nil, err
	}
	w := c[0]
	defer w.Close()
	rested := c.settle()
	s.Run = scenario.Duration(w.clock(w.now()))
	r := w.Report()
	for _, site := range c {
		if !rested && w.Engine.Err() == nil && !site.resting() {
			r.Failures = append(r.Failures,
				fmt.Sprintf("work ends: the world had not come to rest by %v. %s", s.Run, site.busy()))
		}
	}
	r.Failures = append(r.Failures, c.findings()...)
	r.OK = len(r.Failures) == 0
	return r, nil
}

// witnessed begins a world. A table may be lost only while nodetend is idle, and only a run can tell when that is.
func witnessed(s *scenario.Scenario) (company, error) {
	simulated, err := world.New(s, world.Options{})
	if err != nil {
		return nil, err
	}
	c := watchAll(simulated)
	for i, step := range s.Steps {
		if step.LoseTable && simulated.RunUntil(time.Duration(*step.At)-1) == nil && c.site(step.Site).busy() != "" {
			simulated.Close()
			s.Steps = slices.Delete(s.Steps, i, i+1)
			return witnessed(s)
		}
	}
	return c, nil
}

// findings asks every oracle about every group.
func (c company) findings() (all []string) {
	for _, w := range c {
		for _, g := range w.groups {
			for _, oracle := range oracles {
				if oracle.applies != nil && !oracle.applies(w, g) {
					continue
				}
				for _, finding := range oracle.check(w, g) {
					all = append(all, fmt.Sprintf("%s: %s: %s", g.label(), oracle.name, finding))
				}
			}
		}
	}
	return all
}

// settle plays the storm and the calm, and reports whether every site came to rest.
func (c company) settle() bool {
	storm := time.Duration(c[0].scenario.Run)
	for t := storm % time.Minute; t < storm+longestCalm; t += time.Minute {
		if c[0].RunUntil(t) != nil || slices.ContainsFunc(c, (*witness).flooded) {
			break
		}
		if t >= storm+atRest && !slices.ContainsFunc(c, func(w *witness) bool { return !w.resting() }) {
			return true
		}
	}
	return false
}

// flooded reports whether notices go round in a loop. It would take minutes to play such a world to its end.
func (w *witness) flooded() bool {
	return slices.ContainsFunc(w.groups, func(g *group) bool { return len(g.notices) > mostNotices })
}

func (w *witness) resting() bool {
	quiet := w.now().Sub(w.stirredAt)
	return quiet >= max(atRest, invariant.Settle) && !w.updating() && (quiet >= retryWait+atRest || !w.awaitsRetry()) &&
		!slices.ContainsFunc(w.groups, w.justOpened)
}

func (w *witness) updating() bool {
	return slices.ContainsFunc(w.groups, func(g *group) bool { return g.status.at(w.now()).value == eks.Updating })
}

// awaitsRetry reports whether a release that EKS lacked, a change of shape, or the undoing of one may be waiting for its next try.
func (w *witness) awaitsRetry() bool {
	return slices.ContainsFunc(w.groups, func(g *group) bool {
		retried := len(g.refused)+len(g.renewals) > 0 && dueUpdatesStart(w, g) != nil
		return retried || w.reshaped(g) && (g.twin() != nil || shapeReached(w, g) != nil)
	})
}

// busy says what work is in hand, or "". An execution that died leaves its work to the next.
func (w *witness) busy() string {
	unfinished := map[string]bool{}
	for _, e := range w.States.Executions() {
		if e.Status == states.Running {
			return fmt.Sprintf("The execution %s is in its state %q.", e.Name, e.State)
		}
		unfinished[groupOf(e)] = e.Status != states.Succeeded
	}
	for _, g := range w.groups {
		if unfinished[g.name] || g.status.at(w.now()).value == eks.Updating || g.twin() != nil || g.renewing(w.now(), w.now()) {
			return g.name + " has unfinished work."
		}
	}
	return ""
}
