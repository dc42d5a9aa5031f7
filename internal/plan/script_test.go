package plan

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/settings"
)

// This file has the words in which the tables say what has happened to a fixture.

type (
	setup  func(*fixture)
	script []setup
	told   []*condition.Condition
)

var sizes = decisiontest.Sizes

func (s script) play(f *fixture) {
	for _, next := range s {
		next(f)
	}
}

// write puts assignments such as "min=2 max=9".
func write(assignments string) setup {
	return func(f *fixture) {
		for _, assignment := range strings.Fields(assignments) {
			name, value, _ := strings.Cut(assignment, "=")
			f.put(settings.Name(name), value)
		}
	}
}

// writeOne is for a value with spaces.
func writeOne(name settings.Name, value string) setup { return func(f *fixture) { f.put(name, value) } }

// ran is an execution whose notices the case is not about.
func ran(f *fixture) {
	f.run()
	f.told = nil
}

func after(d time.Duration) setup { return func(f *fixture) { f.now = f.now.Add(d) } }

// resized is someone else's change of desired and max, in a group whose min is 2.
func resized(desired, most int) setup {
	return func(f *fixture) { f.resize(sizes(2, desired, most)) }
}

func answers(result machine.Result) setup { return func(f *fixture) { f.answer = result } }

func status(s group.Status) setup { return func(f *fixture) { f.live.Nodegroup.Status = s } }

func lastNodePending(f *fixture) {
	f.live.ASG.Instances[len(f.live.ASG.Instances)-1].Lifecycle = "Pending"
}

func alarmFires(f *fixture) {
	f.facts.Alarms = map[string]group.Alarm{"5xx": {Exists: true, Firing: true}}
	write("alarms=5xx")(f)
}
