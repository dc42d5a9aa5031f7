package stack_test

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
)

const queueTemplate = `
Resources:
  Queue: {Type: AWS::SQS::Queue, Properties: {VisibilityTimeout: 60}}
  Rule: {Type: AWS::Events::Rule, Properties: {EventPattern: {source: [a]}, Targets: [{Id: q, Arn: !GetAtt Queue.Arn}]}}
  Policy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Queue]
      PolicyDocument:
        Statement: [{Effect: Allow, Principal: {Service: events.amazonaws.com}, Action: sqs:SendMessage, Resource: !GetAtt Queue.Arn}]
  Role:
    Type: AWS::IAM::Role
    Properties:
      Policies:
        - PolicyDocument:
            Statement: [{Effect: Allow, Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes], Resource: "*"}]
  Worker: {Type: AWS::Serverless::Function, Properties: {Timeout: 30, Role: !GetAtt Role.Arn}}
  Reader:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Queue.Arn
      FunctionName: !Ref Worker
      BatchSize: 100
      MaximumBatchingWindowInSeconds: 5
      ScalingConfig: {MaximumConcurrency: 2}`

func TestAQueueBetweenARuleAndAFunction(t *testing.T) {
	s, err := stack.Load([]byte(queueTemplate), "one", nil)
	simtest.Must(t, err)
	reader := &stack.Reader{Function: "one-Worker", BatchSize: 100, Window: 5 * time.Second, Concurrency: 2}
	simtest.Equal(t, "the reader", s.Queues[0].Reader, reader)
	simtest.Equal(t, "the rules", s.Queues[0].Rules, []stack.Rule{{Name: "Rule", Pattern: []byte(`{"source":["a"]}`)}})

	for _, c := range []struct{ from, to, want string }{
		{"events.amazonaws.com", "sns.amazonaws.com", "no policy lets the rule"},
		{"sqs:DeleteMessage, ", "", "lacks sqs:DeleteMessage"},
		{"Timeout: 30", "Timeout: 61", "visibility timeout"},
		{"InSeconds: 5", "InSeconds: 0", "needs a batching window"},
		{"Concurrency: 2", "Concurrency: 1", "at least 2"},
	} {
		_, err := stack.Load([]byte(strings.Replace(queueTemplate, c.from, c.to, 1)), "one", nil)
		simtest.Mentions(t, err, c.want)
	}
}
