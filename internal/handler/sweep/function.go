package sweep

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/handler/starter"
	"github.com/nodetend/nodetend/internal/handler/wake"
	plansweep "github.com/nodetend/nodetend/internal/plan/sweep"
)

// A pass is the handling of one input.
type pass struct {
	*starter.Pass
	metrics metrics.Writer
	// stack is what the pass has found about the stack as a whole.
	stack plansweep.Stack
}

// New returns the handler of the sweep function.
func New(rt handler.Runtime) lambda.Handler {
	s := starter.New(rt)
	routes := handler.Routes[*pass]{
		handler.ScheduledSweep: handler.Typed((*pass).scheduled),
		handler.FromQueue:      handler.Typed((*pass).queued),
	}
	return handler.Handler(func(ctx context.Context, input json.RawMessage) (starter.Summary, error) {
		p := &pass{Pass: s.NewPass(), metrics: rt.Metrics()}
		err := routes.Serve(ctx, p, input)
		return p.Summary, err
	})
}

func (p *pass) scheduled(ctx context.Context, _ struct{}) error { return p.sweep(ctx) }

func (p *pass) queued(ctx context.Context, batch events.SQSEvent) error {
	if len(batch.Records) != 1 {
		return fmt.Errorf("the batch has %d messages, and the sweep queue's trigger must have a BatchSize of 1", len(batch.Records))
	}
	m, err := wake.ReadMessage(batch.Records[0].Body)
	if err != nil {
		return err
	}
	switch m.Kind {
	case wake.KindRequest:
		return p.answer(ctx, m.Request)
	case wake.KindPart:
		if p.outdated(m.Part.Due) {
			p.Log.WarnContext(ctx, "skipped until the next sweep", "clusters", m.Part.Clusters, "error", "the queue brought them too late")
			return nil
		}
		_, err := p.checkPart(ctx, m.Part)
		return err
	}
	return fmt.Errorf("this function serves no message of the kind %q", m.Kind)
}
