package sqs

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/aws/aws-lambda-go/events"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// A poller gathers one batch at a time, and invokes the function with it.
type poller struct {
	batch    []message
	window   *engine.Timer
	invoking bool
}

// pollersOf gives a mapping one poller for each invocation that it may have, or else the five that Lambda starts with.
// https://docs.aws.amazon.com/lambda/latest/dg/services-sqs-scaling.html
func pollersOf(r *stack.Reader) (pollers []*poller) {
	if r != nil {
		for range cmp.Or(r.Concurrency, 5) {
			pollers = append(pollers, new(poller))
		}
	}
	return pollers
}

// receive gives each visible message to any poller that is free, so a burst is split between their batches.
func (s *Service) receive(q *queue) {
	for len(q.visible) > 0 {
		free := slices.DeleteFunc(slices.Clone(q.pollers), func(p *poller) bool { return p.invoking })
		if len(free) == 0 {
			return
		}
		m := q.visible[0]
		q.visible = q.visible[1:]
		if s.engine.Now().Sub(m.sent) > q.Retention {
			continue
		}
		p := free[s.engine.Rand().IntN(len(free))]
		p.batch = append(p.batch, m)
		if len(p.batch) == q.Reader.BatchSize {
			s.invoke(q, p)
		} else if len(p.batch) == 1 {
			p.window = s.engine.After(q.Reader.Window, func() { s.invoke(q, p) })
		}
	}
}

func (s *Service) invoke(q *queue, p *poller) {
	p.window.Stop()
	batch := p.batch
	p.batch, p.invoking = nil, true
	var event events.SQSEvent
	for _, m := range batch {
		event.Records = append(event.Records, events.SQSMessage{MessageId: m.id, Body: m.body, EventSource: "aws:sqs", EventSourceARN: q.ARN})
	}
	payload, _ := json.Marshal(event) // It is plain data.
	s.engine.After(wire.Latency, func() {
		s.functions.Invoke(q.Reader.Function, "", payload, func(run lambda.Invocation) {
			if run.Err != nil {
				for _, m := range batch {
					s.show(q, m, q.Visibility-run.Duration)
				}
			}
			p.invoking = false
			s.receive(q)
		})
	})
}
