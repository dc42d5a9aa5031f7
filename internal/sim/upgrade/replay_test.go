package upgrade

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const misfit = "the recording no longer fits the simulator; see testdata/README.md"

func readRecording(t *testing.T, name string) []entry {
	t.Helper()
	var entries []entry
	for line := range bytes.Lines(readFile(t, "testdata/"+name+".jsonl")) {
		var e entry
		simtest.Must(t, json.Unmarshal(line, &e))
		entries = append(entries, e)
	}
	return entries
}

// replay repeats what the old code did, up to the last of the entries, while today's functions do nothing.
// It returns the old code's table at that moment.
func (s *stage) replay(t *testing.T, entries []entry) map[string]item {
	t.Helper()
	for _, function := range s.Stack.Functions {
		s.Lambda.Deploy(function, lambda.NewHandler(func() {}))
	}
	table, last := map[string]item{}, entries[len(entries)-1]
	for _, e := range entries {
		at := s.scenario.Start.Add(e.time())
		switch {
		case e.Call != nil:
			s.Engine.At(at.Add(-wire.Latency/2), func() {
				task := s.Engine.Go(func() { s.send(t, *e.Call) })
				task.Value = wire.Identity{Caller: wire.Caller{Function: "d9e1471", Execution: e.Execution}}
			})
		case e.Ended:
			// The invariants want every write to come from one of the group's executions.
			s.Engine.At(at, func() { s.startOld(t, e.Execution, "Done", `{"group":"`+subject+`"}`) })
		default:
			maps.Copy(table, e.Checkpoint.Items)
		}
	}
	simtest.Must(t, s.RunUntil(last.time()))
	if got, want := s.names.fleet(), last.Checkpoint.Fleet; got != want || t.Failed() {
		t.Fatalf("%s: the fleet is %q, and was %q\n%s", misfit, got, want, s.timeline())
	}
	maps.DeleteFunc(table, func(_ string, i item) bool { return i == nil })
	return table
}

var (
	// A node's version counts every change in the cluster, which is more than a replay needs to match.
	resourceVersion = regexp.MustCompile(`"resourceVersion":"\d+"`)
	clusterToken    = base64.RawURLEncoding.EncodeToString(
		[]byte("/?Action=GetCallerIdentity&X-Amz-Expires=60&X-Amz-SignedHeaders=x-k8s-aws-id&X-Amz-Signature=0"))
)

// send makes a call in process. The host only picks the simulated service.
func (s *stage) send(t *testing.T, c call) {
	t.Helper()
	method, path, _ := strings.Cut(s.names.fill([]byte(c.Request)), " ")
	body := resourceVersion.ReplaceAllString(s.names.fill([]byte(c.Body)), `"resourceVersion":""`)
	host, carry := c.Service+".invalid", s.Network.Config().HTTPClient.Do
	header := http.Header{"X-Amz-Target": {c.Target}}
	if c.Service == "kubernetes" {
		host, carry = "prod"+wire.ClusterDomain, s.Kubernetes.RoundTrip
		header = http.Header{"Authorization": {"Bearer k8s-aws-v1." + clusterToken}, "Content-Type": {"application/merge-patch+json"}}
	}
	request, err := http.NewRequestWithContext(t.Context(), method, "https://"+host+path, strings.NewReader(body))
	simtest.Must(t, err)
	request.Header = header
	response, err := carry(request)
	simtest.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		answer, _ := io.ReadAll(response.Body) // It is in memory.
		t.Errorf("%s: %s %s is answered with %s", misfit, c.Request, c.Body, answer)
	}
}

// upgrade stores the old code's items and deploys today's functions.
func (s *stage) upgrade(t *testing.T, table map[string]item) {
	t.Helper()
	client := dynamodb.NewFromConfig(s.Network.Config())
	for _, key := range slices.Sorted(maps.Keys(table)) {
		pk, sk, _ := strings.Cut(s.names.fill([]byte(key)), " ")
		attributes := map[string]types.AttributeValue{
			"pk": &types.AttributeValueMemberS{Value: pk}, "sk": &types.AttributeValueMemberS{Value: sk},
		}
		for name, value := range table[key] {
			attributes[name] = attribute(t, s.names.fill(value))
		}
		_, err := client.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &s.Stack.Tables[0].Name, Item: attributes})
		simtest.Must(t, err)
	}
	simtest.Must(t, s.Redeploy())
	*s.Engine.Rand() = *rand.New(rand.NewPCG(s.scenario.Seed, 1))
}

func attribute(t *testing.T, value string) types.AttributeValue {
	t.Helper()
	switch value[0] {
	case '"':
		simtest.Must(t, json.Unmarshal([]byte(value), &value))
	case '{', '[':
	default:
		return &types.AttributeValueMemberN{Value: value}
	}
	return &types.AttributeValueMemberS{Value: value}
}

// startOld starts an execution in a state of the old definition, and returns its ARN. As in AWS, a running execution
// keeps the definition that it began with, and later ones get today's.
func (s *stage) startOld(t *testing.T, name, state, input string) string {
	t.Helper()
	// The default is never taken. It is there because every state of a definition must be reachable.
	start := fmt.Sprintf(`"StartAt":"Resume","States":{"Resume":{"Type":"Choice","Default":"Plan",
		"Choices":[{"Variable":"$.group","StringEquals":%q,"Next":%q}]},`, subject, state)
	before, after, found := strings.Cut(string(readFile(t, definitionFile)), `"StartAt":"Plan","States":{`)
	simtest.Equal(t, "the old definition starts at Plan", found, true)
	machine := s.Stack.Machines[0]
	simtest.Must(t, s.States.Deploy(machine, []byte(before+start+after)))
	execution, err := s.States.Start(machine.ARN, name, input)
	simtest.Must(t, err)
	simtest.Must(t, s.States.Deploy(machine, nodetend.Definition))
	return execution.ARN
}
