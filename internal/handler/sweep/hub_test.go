package sweep_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/world"
)

func TestAnUnreadableRowTroublesOnlyTheFollowersOfItsCluster(t *testing.T) {
	s, err := scenario.Read(strings.NewReader(`
run: 3h
sites:
  test: {groups: {staging/web: {size: 1/1/2}}}
  live:
    groups: {prod/api: {size: 1/1/2}, prod/web: {size: 1/1/2}}
    parameters: {/nodetend/prod/api/after: "test:bad/api", /nodetend/prod/web/after: "test:staging/web", /nodetend/prod/web/soak: 30m}
parameters: {/nodetend/_defaults/enroll: "on", /nodetend/_defaults/release: latest}
steps: [{at: 1m, publish: {release: 1.33.8-20260304}}]
expect: {"live:prod/api": {updates: 0}, "live:prod/web": {updates: 1}}`))
	simtest.Must(t, err)
	for name, planted := range map[string]bool{"with no bad row": false, "with one": true} {
		t.Run(name, func(t *testing.T) {
			w, err := world.New(s, world.Options{})
			simtest.Must(t, err)
			defer w.Close()
			hub := dynamodb.NewFromConfig(w.Network.Config(), func(o *dynamodb.Options) { o.Region = w.Hub.Stack.Home.Region })
			text := func(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }
			item := map[string]types.AttributeValue{"pk": text(w.Stack.Home.Account + "/test"), "sk": text("groups/bad/api"), "body": text("{")}
			// The row's own site removes it at each sweep, so it is put back at once.
			for now := time.Duration(0); now <= time.Duration(s.Run); now += 100 * time.Millisecond {
				simtest.Must(t, w.RunUntil(now))
				if planted && w.Hub.DynamoDB.Item(w.Hub.Stack.Tables[0].Name, w.Stack.Home.Account+"/test", "groups/bad/api") == nil {
					_, err = hub.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: new(w.Hub.ARN()), Item: item})
					simtest.Must(t, err)
				}
			}
			r := w.Report()
			simtest.Equal(t, "the failures", r.Failures, []string{})
			// If the bad row troubled prod/web, each sweep of its soak would start an execution. Three of these are timers.
			simtest.Equal(t, "the executions", r.Usage.Executions, 7)
		})
	}
}
