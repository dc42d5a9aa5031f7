package sqs_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	awslambda "github.com/aws/aws-lambda-go/lambda"
	awssqs "github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/sqs"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// play sends messages with these delays to a function that takes 10 seconds. It returns each invocation's time and batch size.
func play(t *testing.T, reader stack.Reader, failure error, delays ...int32) (invocations []string) {
	t.Helper()
	e := simtest.Engine(t)
	network, functions := wire.New(e), lambda.New(e)
	function := stack.Function{Resource: stack.Resource{Name: "f"}, Timeout: time.Minute}
	functions.Deploy(function, awslambda.NewHandler(func(in events.SQSEvent) error {
		invocations = append(invocations, fmt.Sprint(len(in.Records), " at ", e.Now().Sub(simtest.Start).Round(time.Second)))
		e.Sleep(10 * time.Second)
		return failure
	}))
	queues := sqs.New(e, functions)
	reader.Function = "f"
	queues.CreateQueue(stack.Queue{URL: "url", Visibility: time.Minute, Retention: 150 * time.Second, Reader: &reader})
	network.Register(queues)

	in := &awssqs.SendMessageBatchInput{QueueUrl: new("url")}
	for i, delay := range delays {
		in.Entries = append(in.Entries, types.SendMessageBatchRequestEntry{Id: new(fmt.Sprint(i)), MessageBody: new("{}"), DelaySeconds: delay})
	}
	_, err := awssqs.NewFromConfig(network.Config()).SendMessageBatch(t.Context(), in)
	simtest.Must(t, err)
	simtest.Must(t, e.RunFor(time.Hour))
	return invocations
}

func TestDeliveries(t *testing.T) {
	single, batched := stack.Reader{BatchSize: 1, Concurrency: 2}, stack.Reader{BatchSize: 3, Window: 20 * time.Second, Concurrency: 1}
	simtest.Equal(t, "delayed messages", play(t, single, nil, 30, 0, 901), []string{"1 at 0s", "1 at 30s"})
	simtest.Equal(t, "more than the concurrency", play(t, single, nil, 0, 0, 0), []string{"1 at 0s", "1 at 0s", "1 at 10s"})
	simtest.Equal(t, "a full batch, and one that the window ends", play(t, batched, nil, 0, 1, 2, 40, 45), []string{"3 at 2s", "2 at 1m0s"})
	simtest.Equal(t, "a failure, until the message expires",
		play(t, single, errors.New("no"), 0), []string{"1 at 0s", "1 at 1m0s", "1 at 2m0s"})
}
