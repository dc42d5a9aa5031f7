package random

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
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
	// retryWait is how long a failed try waits for the next.
	retryWait = time.Hour
	// shortMaxAge is the generator's one that comes round again within a run.
	shortMaxAge = 2 * time.Hour
	// mostNotices is several times what any group has cause for.
	mostNotices = 200
)

// Play runs a world until it has come to rest, and reports with the oracles' findings among the failures.
// It changes s into the scenario that replays the run. The world must be written as Generate writes one:
// steps in order of time, each group with its release, and each self-managed one with its real name.
func Play(s *scenario.Scenario) (*report.Report, error) {
	r, _, err := playAndCount(s)
	return r, err
}

func playAndCount(s *scenario.Scenario) (*report.Report, tally, error) {
	c, err := witnessed(s)
	if err != nil {
		return nil, nil, err
	}
	w := c[0]
	defer w.Close()
	rested := c.settle()
	s.Run = scenario.Duration(w.clock(w.now()))
	r := w.Report()
	for _, site := range c {
		if !rested && w.Engine.Err() == nil && !site.resting() {
			r.Failures = append(r.Failures, fmt.Sprintf("work ends: the world had not come to rest by %v. %s", s.Run, site.unrest()))
		}
	}
	findings, checks := c.judge()
	r.Failures = append(r.Failures, findings...)
	r.OK = len(r.Failures) == 0
	return r, checks, nil
}

// witnessed begins a world. A table may be lost only while nodetend is idle, and only a run can tell when that is.
func witnessed(s *scenario.Scenario) (company, error) {
	simulated, err := world.New(s, world.Options{})
	if err != nil {
		return nil, err
	}
	var c company
	for _, site := range simulated.Sites() {
		c = append(c, watch(site))
	}
	for _, w := range c {
		w.sites = c
	}
	for i, step := range s.Steps {
		if step.LoseTable && simulated.RunUntil(time.Duration(*step.At)-1) == nil && c.site(step.Site).busy() != "" {
			simulated.Close()
			s.Steps = slices.Delete(s.Steps, i, i+1)
			return witnessed(s)
		}
	}
	return c, nil
}

func (c company) site(name string) *witness {
	return c[slices.IndexFunc(c, func(w *witness) bool { return w.SiteName() == name })]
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
	if quiet < max(atRest, invariant.Settle) || w.updating() {
		return false
	}
	if slices.ContainsFunc(w.groups, w.waitsForTime) {
		return false
	}
	// Nodes that are replaced every two hours may never leave an hour's quiet, so a time for every try stands in for it.
	triedOut := slices.ContainsFunc(w.groups, w.agesFast) && w.clock(w.now()) > time.Duration(w.scenario.Run)+4*retryWait
	return quiet >= retryWait+atRest || triedOut || !slices.ContainsFunc(w.groups, w.unfinished)
}

func (w *witness) agesFast(g *group) bool { return w.maxAge(g, w.now()) == shortMaxAge }

// waitsForTime reports whether a bake holds a pair's next change, or a short max-age has yet to reach the nodes that it launched.
func (w *witness) waitsForTime(g *group) bool {
	now := w.now()
	ageing := w.agesFast(g) && now.Sub(w.setting(g, "max-age", now).at) < shortMaxAge+atRest
	return ageing || w.standbyKeptForBake(g) && w.unfinished(g)
}

func (w *witness) updating() bool {
	return slices.ContainsFunc(w.groups, func(g *group) bool {
		return g.status.at(w.now()).value == eks.Updating || g.standbyStatus.at(w.now()).value == eks.Updating
	})
}

// unfinished reports whether a group has yet to get where it should. It may be waiting for its next try.
func (w *witness) unfinished(g *group) bool {
	var v verdict
	for _, judge := range []func(*witness, *group, *verdict){releaseReached, sourceFollowed, standbyEndsEmpty} {
		judge(w, g, &v)
	}
	now, age := w.now(), w.maxAge(g, w.now())
	due := g.asg().Count(func(i *autoscaling.Instance) bool {
		tooOld := age > 0 && now.Sub(i.LaunchedAt) > age
		return i.Live() && (tooOld || w.restartCovers(g, i, now))
	})
	return g.twin() != nil || w.wrongNodes(g)+due > 0 || len(v.findings) > 0
}

// busy says what work is in hand, or "". An execution that died leaves its work to the next.
func (w *witness) busy() string {
	died := map[string]bool{}
	for _, e := range w.States.Executions() {
		if e.Status == states.Running && !isTimer(e) {
			return fmt.Sprintf("The execution %s is in its state %q.", e.Name, e.State)
		}
		died[groupOf(e)] = e.Status != states.Succeeded
	}
	for _, g := range w.groups {
		// Only the table says that the protection of the nodes which a standby keeps is nodetend's own.
		keeps := g.paired() && g.standby.ASG.Count(func(i *autoscaling.Instance) bool { return i.Live() && i.Protected }) > 0
		if keeps {
			return g.name + " has nodes to remove from its standby."
		}
		if died[g.name] || g.status.at(w.now()).value == eks.Updating || g.twin() != nil || g.renewing(w.now(), w.now()) {
			return g.name + " has unfinished work."
		}
	}
	return ""
}

// unrest says what keeps a site from rest.
func (w *witness) unrest() string {
	if w.flooded() {
		return fmt.Sprintf("A group has had over %d notices.", mostNotices)
	}
	executions := w.States.Executions()
	if w.busy() != "" || len(executions) == 0 {
		return w.busy()
	}
	last := groupOf(executions[len(executions)-1])
	return fmt.Sprintf("There were %d executions, the last for %s.", len(executions), scenario.Qualify(w.SiteName(), last))
}
