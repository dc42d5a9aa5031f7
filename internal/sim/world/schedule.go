package world

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
)

// schedule gives steps that are due together one timer, since the engine would shuffle several.
func (c *company) schedule() {
	c.waiting = map[scenario.When][]scenario.Placed{}
	due := map[scenario.Duration][]scenario.Placed{}
	for _, step := range c.layout.Steps {
		if step.When != nil {
			c.waiting[*step.When] = append(c.waiting[*step.When], step)
			continue
		}
		at := *step.At
		due[at] = append(due[at], step)
		if len(due[at]) == 1 {
			c.engine.At(c.start.Add(time.Duration(at)), func() { c.take(due[at]...) })
		}
	}
}

// triggerSteps runs steps as work of their own: a phase may begin in the middle of nodetend's call.
func (c *company) triggerSteps(when scenario.When) {
	if steps, ok := c.waiting[when]; ok {
		delete(c.waiting, when)
		c.engine.After(0, func() { c.take(steps...) })
	}
}

// stepsNotTaken warns of a scenario that may have passed because its hard part never came.
func (c *company) stepsNotTaken(now report.Seconds) []report.Moment {
	var missed []report.Moment
	for i, step := range c.layout.Steps {
		m := report.Moment{At: now, Kind: report.Trouble, Who: "scenario", What: fmt.Sprintf("step %d was not taken", i+1)}
		switch {
		case step.When != nil && c.waiting[*step.When] != nil:
			m.Why = fmt.Sprintf("%s never entered the phase %s", step.When.Group, step.When.Phase)
		case step.At != nil && report.Seconds(*step.At) > now:
			m.Why = fmt.Sprintf("the run ended before %v", *step.At)
		default:
			continue
		}
		missed = append(missed, m)
	}
	return missed
}

// Do takes steps now, whatever their At or When. They may name only the scenario's groups,
// and find their sites as the scenario's own steps do. One that finds none ends the run.
func (w *World) Do(steps ...scenario.Step) {
	for _, step := range steps {
		placed, err := w.company.layout.Place(step)
		if err != nil {
			w.Engine.Fail(err)
			return
		}
		w.company.take(placed)
	}
}

func (c *company) take(steps ...scenario.Placed) {
	for _, step := range steps {
		for _, site := range step.Sites {
			w := c.site(site)
			w.journal.disturbedAt = w.now()
			if name := step.Group(); name != "" {
				w.doToGroup(w.fleet.byName[name], step.Step)
			} else {
				w.doToAccount(step.Step)
			}
		}
	}
}
