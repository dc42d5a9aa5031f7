package lambda_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	awslambda "github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambda/messages"
	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

var function = stack.Function{
	Resource: stack.Resource{Name: "f", ARN: "arn:f"}, Timeout: 10 * time.Second, MemoryMB: 512, Retries: 2, OnFailure: "arn:queue",
}

func TestAHandlerSeesItsInvocation(t *testing.T) {
	e := simtest.Engine(t)
	s := lambda.New(e)
	s.Deploy(function, awslambda.NewHandler(func(ctx context.Context, n int) (string, error) {
		e.Sleep(2 * time.Second)
		invocation, _ := lambdacontext.FromContext(ctx)
		deadline, _ := ctx.Deadline()
		return fmt.Sprintln(n, invocation.InvokedFunctionArn, deadline.Sub(e.Now()), e.Current().Value.(wire.Identity).Caller), nil
	}))
	var output string
	s.Invoke("arn:f", "run-1", []byte("7"), func(run lambda.Invocation) { output = string(run.Output) })
	simtest.Must(t, e.RunFor(time.Minute))
	simtest.Equal(t, "output", output, `"7 arn:f 8s {f run-1}\n"`)
	simtest.Equal(t, "usage", s.Usage(), lambda.Usage{Invocations: 1, Duration: 2 * time.Second, GBSeconds: 1})
}

func TestErrorNames(t *testing.T) {
	named := messages.InvokeResponse_Error{Type: "Transient"}
	for want, handle := range map[string]func(*engine.Engine) error{
		"Transient":            func(*engine.Engine) error { return named },
		"InvokeResponse_Error": func(*engine.Engine) error { return &named },
		"wrapError":            func(*engine.Engine) error { return fmt.Errorf("step: %w", named) },
		"string":               func(*engine.Engine) error { panic("bug") },
		lambda.TimedOut:        func(e *engine.Engine) error { e.Sleep(time.Hour); return nil },
		lambda.Crashed:         func(e *engine.Engine) error { e.Current().Kill(); return nil },
	} {
		e := simtest.Engine(t)
		s := lambda.New(e)
		s.Deploy(function, awslambda.NewHandler(func() error { return handle(e) }))
		var got []string
		s.Invoke("f", "", []byte("{}"), func(run lambda.Invocation) { got = append(got, run.Err.Type) })
		simtest.Must(t, e.RunFor(2*time.Hour))
		simtest.Equal(t, "error types", got, []string{want})
	}
}

func TestAFailingEventIsRetriedTwiceAndThenQueued(t *testing.T) {
	e := simtest.Engine(t)
	s := lambda.New(e)
	s.Deploy(function, awslambda.NewHandler(func() error { return errors.New("no") }))
	var minutes []int
	s.Observe(func(run lambda.Invocation) { minutes = append(minutes, run.Start.Minute()) })
	s.InvokeAsync("f", []byte("{}"))
	simtest.Must(t, e.RunFor(time.Hour))
	simtest.Equal(t, "attempts", minutes, []int{0, 1, 3})
	simtest.Equal(t, "queued", len(s.Failures()), 1)
	simtest.Equal(t, "queue", s.Failures()[0].Queue, "arn:queue")
}
