package sizing

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/plan/operation/leftover"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

// play is one group under the resolver, with a model of its own sizes that is kept apart from the ledger.
type play struct {
	t      *testing.T
	random *rand.Rand
	log    []string

	now        time.Time
	live       group.Live
	stored     state.State
	parameters map[settings.Name]settings.Parameter

	// own has the bounds that a person last set, and the desired that no entry or update chose.
	own group.Sizes
	// taken is set while entries have lowered desired, and moved once anyone else has changed it in their time.
	taken, moved bool
	// drifted is set once an outsider has changed a bound. blocked makes every drain fail.
	drifted, blocked bool
	// readable is the schedule as it last could be read.
	readable settings.Settings
	judged   map[string]int
}

func (p *play) note(format string, args ...any) {
	p.log = append(p.log, fmt.Sprintf("%s %v: ", p.now.Format("15:04"), p.live.ASG.Sizes)+fmt.Sprintf(format, args...))
}

func (p *play) require(rule string, holds bool, format string, args ...any) {
	p.t.Helper()
	p.judged[rule]++
	if !holds {
		p.note(format, args...)
		p.t.Fatalf("%s:\n%s", rule, strings.Join(p.log, "\n"))
	}
}

func (p *play) put(name settings.Name, value string) {
	p.note("put %s=%s", name, value)
	p.parameters[name] = settings.Parameter{
		Name: settings.ParameterName("", web, name), Value: value, Version: p.parameters[name].Version + 1, Modified: p.now.Add(-time.Minute),
	}
}

func (p *play) settings() settings.Settings {
	return settings.Resolve("", web, slices.Collect(maps.Values(p.parameters)))
}

func (p *play) between(low, high int) int { return low + p.random.IntN(max(high-low, 0)+1) }

// entry lasts a whole number of steps, so that no gap is bridged.
func (p *play) entry() string {
	from := p.now.Truncate(step).Add(time.Duration(p.between(0, 8)) * step)
	low := p.between(0, 15)
	sizes := []string{
		"min=0 desired=0 max=1", fmt.Sprint("min=", low), fmt.Sprint("desired=", low), fmt.Sprint("max=", low+1),
		fmt.Sprintf("min=%d max=%d", low, low+20), fmt.Sprintf("min=%d desired=%d", low, low+3),
	}
	const layout = "2006-01-02T15:04"
	until := from.Add(time.Duration(p.between(1, 8)) * step)
	return fmt.Sprintf("%s..%s %s", from.Format(layout), until.Format(layout), sizes[p.random.IntN(len(sizes))])
}

const step = 10 * time.Minute

// inForce lists the entries' sizes, the winner last.
func (p *play) inForce() (sizes []group.Resize) {
	for _, setting := range settings.Schedules {
		for _, period := range p.readable.Periods(setting, p.now) {
			if !period.From.After(p.now) {
				sizes = append(sizes, period.Sizes)
			}
		}
	}
	return sizes
}

func (p *play) garbled() bool { return p.settings().Unreadable(settings.Schedule) != "" }

// act is one thing that a person, an autoscaler or an update does.
func (p *play) act() {
	live := &p.live.ASG.Sizes
	switch p.random.IntN(14) {
	case 0, 1:
		p.put(settings.Schedule, p.entry()+"; "+p.entry())
	case 2:
		p.put(settings.Override, p.entry())
	case 3:
		p.own.Max = p.between(max(live.Desired, p.own.Min, 1), 45)
		p.put(settings.Max, fmt.Sprint(p.own.Max))
	case 4:
		if most := p.between(max(live.Desired, p.own.Min, 1), 45); most != live.Max && p.stored.Leftover.Max == nil {
			live.Max, p.own.Max, p.drifted = most, most, true
			p.note("an outsider sets max")
		}
	case 5, 6:
		if nodes := p.between(live.Min, live.Max); nodes != live.Desired && p.stored.Leftover.Nodes == nil {
			live.Desired, p.moved = nodes, p.moved || p.stored.Ledger.Scheduled()
			if !p.taken || nodes > p.own.Desired {
				p.own.Desired = nodes
			}
			p.note("an autoscaler sets desired")
		}
	case 7:
		p.failUpdate()
	case 8:
		p.blocked = !p.blocked
		p.note("drains are blocked: %t", p.blocked)
	case 9:
		p.recreate()
	case 10:
		if written := p.parameters[settings.Schedule].Value; written != "" && !p.garbled() && p.random.IntN(2) == 0 {
			p.put(settings.Schedule, written+"; Sat 9-17 min=1")
		}
	}
}

func (p *play) failUpdate() {
	live, left := &p.live.ASG.Sizes, &p.stored.Leftover
	if left.Max != nil || left.Nodes != nil || live.Desired == 0 {
		return
	}
	left.Max = &state.LeftoverMax{ASG: p.live.ASG.Name, Before: live.Max, Raised: live.Max + 50, Fits: new(live.Desired)}
	left.Nodes = &state.LeftoverNodes{ASG: p.live.ASG.Name, Wanted: live.Desired, Desired: live.Desired + 50, Since: p.now}
	live.Desired, live.Max = live.Desired+50, live.Max+50
	p.note("an update fails")
}

func (p *play) recreate() {
	if p.random.IntN(3) > 0 || p.parameters[settings.Max].Name != "" {
		return
	}
	p.own, p.taken, p.moved, p.drifted = group.Sizes{Min: 1, Desired: p.between(1, 7), Max: 7}, false, false, false
	p.live.ASG.Sizes, p.live.ASG.Name, p.live.Nodegroup.ARN = p.own, p.live.ASG.Name+"+", p.live.Nodegroup.ARN+"+"
	p.note("the group is made again")
}

// decide lets the rules come to rest, and returns what then stands.
func (p *play) decide() []*condition.Condition {
	for range 10 {
		in := decision.Input{Now: p.now, Ref: web, Settings: p.settings(), Facts: &decisiontest.Facts{}, Effects: &decision.Effects{}}
		p.live.ASG.Instances = decisiontest.Group(p.live.ASG.Sizes).ASG.Instances
		in, p.stored = in.About(p.live), p.stored.Clone()
		before, s := p.live.ASG.Sizes, New(&p.stored, nil)
		if result := (leftover.Restorer{Leftover: &p.stored.Leftover}).Restore(in); result.HasStep() {
			p.apply(result.Order.Resize.Over(before))
			continue
		}
		was := p.stored.Clone()
		switch request, _ := s.Request(in); {
		case request != nil && request.After().Desired < before.Desired && p.blocked:
			s.AbandonCuts(in, request, errors.New("blocked"))
		case request != nil:
			s.Applied(in, request)
			p.apply(request.After())
		case !p.stored.Differs(was):
			return in.Standing()
		}
	}
	p.require("the rules come to rest", false, "they go on")
	return nil
}

func (p *play) apply(after group.Sizes) {
	p.note("nodetend writes %v", after)
	before := p.live.ASG.Sizes
	p.live.ASG.Sizes = after
	p.require("calls are valid", after.Min <= after.Desired && after.Desired <= after.Max, "AWS would refuse that")
	if after.Desired > before.Desired && len(p.inForce()) == 0 && !p.moved && !p.garbled() {
		p.require("3: no more than its own size is restored", after.Desired <= max(p.own.Desired, after.Min), "it had %d", p.own.Desired)
	}
	if after.Desired != before.Desired {
		p.taken = after.Desired < p.own.Desired
	}
	if after.Desired >= before.Desired {
		return
	}
	asked := slices.ContainsFunc(p.inForce(), func(r group.Resize) bool {
		return r.Desired != nil && *r.Desired <= after.Desired || r.Max != nil && *r.Max <= after.Desired
	})
	p.require("2: an end takes no node", asked, "no entry in force asks for that")
}

func (p *play) judge(standing []*condition.Condition) {
	live, entries := p.live.ASG.Sizes, p.inForce()
	drift := slices.ContainsFunc(standing, func(c *condition.Condition) bool { return c.Is(condition.SizeDrifted) })
	p.require("4: our sizes are no drift", p.drifted || !drift, "that is called drift")
	left := p.stored.Leftover
	extra := left.Nodes != nil || left.Max != nil && !left.Max.Follows
	switch {
	case len(entries) > 0:
		if !p.drifted && !extra && !p.garbled() && !p.stored.Ledger.GivenUp.Retried() {
			last := entries[len(entries)-1]
			last.Desired = nil
			p.require("4: an entry is a state", last.Over(live) == live, "the winner gives %v", last)
		}
		return
	case p.garbled() && p.taken:
		p.require("5: an end that adds nodes goes ahead", p.moved || live.Desired >= min(p.own.Desired, p.own.Max), "it had %d", p.own.Desired)
	case p.garbled():
		return
	case !extra:
		p.own.Min = min(p.own.Min, p.own.Max)
		p.require("1: the bounds are the group's own", live.Min == p.own.Min && live.Max == max(p.own.Max, live.Desired), "its own are %v", p.own)
		if p.taken && !p.moved {
			p.require("3: the group's own size is restored", live.Desired >= min(p.own.Desired, p.own.Max), "it had %d", p.own.Desired)
		}
	}
	if p.taken {
		p.own.Desired = min(p.own.Desired, live.Desired) // Its own max may have come down meanwhile.
	}
	p.taken, p.moved = false, false
}

func TestTheLedgerKeepsItsRules(t *testing.T) {
	judged := map[string]int{}
	for seed := range uint64(150) {
		p := &play{
			t: t, random: rand.New(rand.NewPCG(seed, 23)), now: noon, judged: judged, log: []string{fmt.Sprint("seed ", seed)},
			own: group.Sizes{Min: 2, Desired: 5, Max: 10}, parameters: map[settings.Name]settings.Parameter{},
		}
		p.live = decisiontest.Group(p.own)
		p.put(settings.Enroll, "on")
		for range 60 {
			p.now = p.now.Add(2 * time.Minute)
			p.act()
			if !p.garbled() {
				p.readable = p.settings()
			}
			p.readable.Override = p.settings().Override
			p.judge(p.decide())
			p.now = p.now.Truncate(step).Add(step)
			p.judge(p.decide())
		}
	}
	for rule, count := range judged {
		t.Logf("%s: %d checks", rule, count)
	}
	if len(judged) != 8 {
		t.Errorf("only these rules were ever checked: %v", judged)
	}
}
