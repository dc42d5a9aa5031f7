package connect

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nodetend/nodetend/internal/cli/account"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/store"
)

const lookEvery = 2 * time.Second

// Connect carries out the plans, and tells of each in order. All entries are made before any is tried, so that they settle together.
func (c *Connector) Connect(ctx context.Context, plans []Plan, tell func(Plan)) {
	Each(len(plans), func(i int) {
		plans[i].agreed()
		c.changeAccess(ctx, &plans[i])
	}, nil)
	deadline := c.acct.Now().Add(settleWithin)
	Each(len(plans), func(i int) {
		p := &plans[i]
		try := slices.IndexFunc(p.Steps, func(s Step) bool { return s.Verb == Try })
		if try >= 0 && len(p.Left) == 0 {
			p.conclude(c.try(ctx, p, deadline))
			p.Steps[try].Done = len(p.Left) == 0
		}
		if len(p.Left) == 0 {
			c.changeParameter(ctx, p)
		} else {
			p.leave(task([]string{p.facts.byHand.nodetend("connect", p.Cluster)}, "then connect again"))
		}
	}, func(i int) { tell(plans[i]) })
}

// try waits while a new entry or new rights may still be on their way.
func (c *Connector) try(ctx context.Context, p *Plan, deadline time.Time) (tried machine.Outcome, err error) {
	changed := slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Done })
	c.await(ctx, deadline, func() bool {
		tried, err = c.acct.TryDrainFunction(ctx, p.Cluster, p.facts.defaults.DrainVia)
		final := err != nil || tried.Result == machine.Accepted || tried.Cause == machine.Unreachable
		rightsMayCome := changed && len(p.doubts) == 0
		mayPass := tried.Cause == machine.Unauthorized || rightsMayCome
		return final || !mayPass
	})
	return tried, err
}

// await looks until it is done, and once more after the deadline.
func (c *Connector) await(ctx context.Context, deadline time.Time, done func() bool) {
	for range settleWithin / lookEvery {
		late := c.acct.Now().After(deadline)
		if done() || late || c.acct.Sleep(ctx, lookEvery) != nil {
			return
		}
	}
}

// Undo carries out the plans, and tells of each in order. It first plans again, since work may have begun while the question stood.
func (c *Connector) Undo(ctx context.Context, plans []Plan, tell func(Plan)) error {
	var clusters []string
	for _, p := range plans {
		if len(p.Steps) > 0 {
			clusters = append(clusters, p.Cluster)
		}
	}
	fresh, err := c.PlanUndo(ctx, clusters)
	if err != nil {
		return err
	}
	Each(len(plans), func(i int) {
		p := &plans[i]
		if len(p.Steps) > 0 {
			*p = p.renewed(fresh[slices.Index(clusters, p.Cluster)])
			p.agreed()
		}
		if len(p.Steps) > 0 && c.changeParameter(ctx, p) && c.awaitRest(ctx, p) {
			c.changeAccess(ctx, p)
		}
		if len(p.Left) > 0 {
			p.leave(task([]string{p.facts.byHand.nodetend("connect", p.Cluster, "--undo")}, "then undo again"))
		}
	}, func(i int) { tell(plans[i]) })
	return nil
}

// awaitRest reports whether the access can go. An execution that read drain=on just before it was deleted may yet begin a drain,
// so those that hold a lease are given time to end or to store what they decided.
func (c *Connector) awaitRest(ctx context.Context, p *Plan) bool {
	var err error
	f := p.facts
	c.await(ctx, c.acct.Now().Add(settleWithin), func() bool {
		var records store.Records
		records, err = c.acct.Store.Groups(ctx, p.Cluster)
		f.records = records.Groups
		leased := func(r store.Record) bool { return r.Lease != nil }
		return err != nil || !slices.ContainsFunc(slices.Collect(maps.Values(f.records)), leased)
	})
	tasks := atWork(f, false)
	if err != nil {
		tasks = []Task{task(nil, "could not see whether work has begun: %v", account.Explain(err))}
	}
	p.Left = append(p.Left, tasks...)
	return len(tasks) == 0
}

// changeAccess does the steps on entries and RBAC objects. One that fails stops no other.
func (c *Connector) changeAccess(ctx context.Context, p *Plan) {
	api := sync.OnceValues(func() (kubernetes, error) { return signIn(ctx, c.acct.AWS, p.Cluster, p.facts.cluster) })
	for i, s := range p.Steps {
		if s.entry != nil {
			p.finish(i, c.entriesOf(p.Cluster).change(ctx, s.Verb, *s.entry))
		} else if s.object != nil {
			k, err := api()
			if err == nil {
				err = k.change(ctx, s.Verb, *s.object)
			}
			p.finish(i, err)
		}
	}
}

// changeParameter does the step on the parameter, if there is one, and is false if that failed.
func (c *Connector) changeParameter(ctx context.Context, p *Plan) bool {
	i := slices.IndexFunc(p.Steps, func(s Step) bool { return s.parameter != "" })
	if i < 0 {
		return true
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	var err error
	if p.Steps[i].Verb == Delete {
		_, err = c.acct.Writer.Delete(ctx, p.Steps[i].parameter)
	} else {
		_, err = c.acct.Writer.Put(ctx, p.Steps[i].parameter, p.facts.drainOn().Value)
	}
	p.finish(i, err)
	return err == nil
}

func (p *Plan) finish(step int, err error) {
	s := &p.Steps[step]
	s.Done = err == nil
	if err != nil {
		p.leave(task(p.facts.byHand.step(*s), "could not %s %s: %v", s.Verb, s.Title(), account.Explain(err)))
	}
}
